"""Warnings about the series that a forecast learns from, or is asked for."""

from collections.abc import Iterator

import numpy as np

from tui_eval._core.support.arrays import Ints
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.table import listed
from tui_eval._questions.forecast.clock import Clock
from tui_eval._questions.forecast.features import Describer
from tui_eval._questions.forecast.histories import Histories
from tui_eval._questions.forecast.sampling import SampledRows


def about_backtests(describer: Describer, sample: SampledRows, horizon: int) -> Iterator[Notice]:
    histories, clock, origins = describer.histories, describer.clock, sample.origins
    if len(sample.unchanged):
        yield Notice(
            "constant-series",
            f"{named(histories, sample.unchanged)} had not changed by the origin of a backtest, "
            "so errors there have no scale, and were left out. A series that has never changed "
            "is forecast as it is.",
        )
    if (spacing := int(np.diff(origins).min(initial=horizon))) < horizon or len(origins) < 2:
        yield Notice(
            "short-history",
            f"The history is short for this horizon: its {counted(len(origins), 'backtest')} start "
            f"{clock.steps(spacing)} apart and overlap, so the intervals may be too narrow. More "
            "history or a shorter --horizon would help.",
        )
    yield from _too_short(histories, clock, np.arange(len(histories)))


def about_forecasts(describer: Describer, series: Ints, seen: int) -> Iterator[Notice]:
    """Of these series, which are forecast. The model learnt from the first `seen` of all."""
    histories, clock = describer.histories, describer.clock
    lasts = histories.observed[1]
    if len(empty := np.flatnonzero(histories.observed[0] > lasts)):
        yield Notice(
            "no-history",
            f"{named(histories, empty)} got no forecast, for want of any past value. Add rows "
            "that have the target.",
        )
    if len(new := series[series >= seen]):
        yield Notice(
            "new-series",
            f"{named(histories, new)} had no part in the study. The forecast follows from the "
            "rows given here, and the study's error may not hold for it.",
        )
    if len(ended := series[lasts[series] < lasts.max()]):
        yield Notice(
            "ended-series",
            f"{named(histories, ended)} stopped before {clock.when(lasts.max())}. Each series is "
            "forecast from its own last value on.",
        )
    changes = describer.usual_changes[0][histories.cells(series, lasts[series])]
    if len(constant := series[changes == 0]):
        yield Notice(
            "constant-series",
            f"{named(histories, constant)} had one value throughout, which is the forecast. No "
            "error can be told for it.",
        )
    yield from _too_short(histories, clock, series[changes > 0])


def named(histories: Histories, series: Ints) -> str:
    if histories.keys == ((),):
        return "The series"
    names = listed([histories.names[each] for each in series], 3)
    return f"The series {names}" if len(series) == 1 else f"{len(series):,} series ({names})"


def _too_short(histories: Histories, clock: Clock, series: Ints) -> Iterator[Notice]:
    firsts, lasts = histories.observed
    lengths = (lasts - firsts + 1)[series]
    if len(short := series[(lengths > 0) & (lengths < 2 * clock.season)]):
        yield Notice(
            "short-series",
            f"{named(histories, short)} had less than two seasons of {clock.steps(clock.season)}, "
            "too little to tell a season from noise or a trend. Trust such a forecast less.",
        )
