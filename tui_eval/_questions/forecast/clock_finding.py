"""Working out the step and the seasons of a time column from its values."""

from dataclasses import replace

import numpy as np

from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._data.structure.names import words
from tui_eval._data.table import Column
from tui_eval._questions.forecast.clock import (
    DAY,
    HOUR,
    LAST_DAY,
    MINUTE,
    WEEK,
    Clock,
    Spelling,
    as_days,
    dates_of,
    measured,
)

_USUAL_STEPS = (1, 5, 10, 15, 30, *(m * MINUTE for m in (1, 5, 10, 15, 30)), HOUR, DAY, WEEK)
_SEASONS = {"year": 1, "quarter": 4, "month": 12, "week": 52, "day": 7, "hour": 24}
_SHORTEST_MONTH = 25
"""In days, from one month's first working day to the next's."""
_FEWEST_CYCLES, _LEAST_FILL = 4, 0.8
"""What it takes to tell a step that is always shut from one that is missing by chance."""


def find_clock(column: Column, rows: Ints, series: Ints) -> Clock:
    """From these rows, which must hold at least two times. `series` numbers them."""
    times, spelling = column.values[rows], _spelling(column)
    if spelling == "number":
        return _of_numbers(column.name, times, series)
    days = as_days(times, spelling)
    if (clock := _of_months(np.unique(days), spelling)) is not None:
        return clock.with_seasons()
    step = _step(measured(days, "seconds", "date"), series)
    step = next((usual for usual in _USUAL_STEPS if abs(step / usual - 1) < 0.05), step)
    if step < DAY and column.utc_offsets is not None:
        # When the clocks go back, an hour of local time comes twice.
        times, spelling = column.instants[rows], "utc"
    seconds = np.unique(measured(times, "seconds", spelling))
    clock = Clock(unit="seconds", start=_start(seconds, step), step=step, spelling=spelling)
    return _with_open_steps(clock, np.unique(clock.ticks(times)[0])).with_seasons()


def _spelling(column: Column) -> Spelling:
    if column.kind == "date":
        return "date"
    values = column.distinct
    for spelling, months in (("yyyymm", values), ("yyyymmdd", values // 100)):
        are_months = ((months % 100 >= 1) & (months % 100 <= 12)).all()
        if column.is_whole and are_months and months[0] >= 1800_00 and months[-1] <= 2200_00:
            return "yyyymm" if spelling == "yyyymm" else "yyyymmdd"
    return "number"


def _of_numbers(name: str, times: Floats, series: Ints) -> Clock:
    step, first, last = _step(times, series), times.min(), times.max()
    noun = next((word for word in words(name).split() if word in _SEASONS), "step")
    season = _SEASONS.get(noun, 1) if step == 1 else 1
    if first >= 1000 and last <= 2200 and step < 1:
        # Years with a fraction, as in 2024.083 for February.
        season = round(1 / step)
        step, noun = 1 / season, next((n for n, s in _SEASONS.items() if s == season), "step")
    elif step != 1:
        noun = "step"
    start = _start(np.unique(times), step)
    return Clock(unit="number", start=start, step=step, spelling="number", noun=noun, season=season)


def _of_months(days: Floats, spelling: Spelling) -> Clock | None:
    """For dates that are some months apart, as all are that have one to a month."""
    dates, gaps = dates_of(days), np.diff(days)
    months = dates.astype("M8[M]")
    day = (dates - months).astype(np.int64) + 1
    day[(dates + 1).astype("M8[M]") != months] = LAST_DAY
    is_same_day = len(np.unique(day)) == 1
    has_fixed_step = np.gcd.reduce(np.rint(gaps).astype(np.int64)) >= 7
    if gaps.min() < _SHORTEST_MONTH or not np.diff(months).all():
        return None
    if has_fixed_step and not is_same_day:
        return None
    counts = months.astype(np.int64)
    return Clock(
        unit="months",
        start=float(counts[0]),
        step=float(np.gcd.reduce(np.diff(counts))),
        spelling=spelling,
        day_of_month=int(np.bincount(day).argmax()),
    )


def _step(times: Floats, series: Ints) -> float:
    """The shortest gap that is common, as longer ones span missing times."""
    order = np.lexsort((times, series))
    gaps = np.diff(times[order])[np.diff(series[order]) == 0]
    gaps = gaps[gaps > 0] if gaps.any() else np.diff(np.unique(times))
    short = np.quantile(gaps, 0.2, method="lower")
    return float(f"{np.median(gaps[np.abs(gaps / short - 1) < 0.4]):.9g}")


def _start(times: Floats, step: float) -> float:
    """The tick at the first time, placed where most times fall, as the first may itself be off."""
    shifts = np.round(((times - times[0]) / step + 0.5) % 1 - 0.5, 9)
    return float(np.round(times[0] + step * np.quantile(shifts, 0.5, method="lower"), 6))


def _with_open_steps(clock: Clock, ticks: Ints) -> Clock:
    """Without the days of the week, or the hours, at which there is never a row."""
    for length in (WEEK, DAY):
        cycle, cycles = length / clock.step, np.ptp(ticks) * clock.step / length
        if cycle % 1 or not 1 < cycle <= WEEK / (5 * MINUTE) or cycles < _FEWEST_CYCLES:
            continue
        steps = np.unique(ticks % int(cycle))
        if len(steps) < cycle and len(ticks) >= _LEAST_FILL * cycles * len(steps):
            return replace(clock, cycle=int(cycle), open_steps=tuple(steps.tolist()))
    return clock
