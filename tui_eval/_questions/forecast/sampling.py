"""Choosing a forecast's rows: all those of its backtests, and a sample of the rest.

The choice depends on which cells have a value and on whether a series has yet changed, and never
on what follows an origin.
"""

from dataclasses import dataclass

import numpy as np

from tui_eval._core.splitting.rolling_origins import spaced_origins
from tui_eval._core.support.arrays import Bools, Ints
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.seeds import derive_rng
from tui_eval._questions.forecast.clock import Clock
from tui_eval._questions.forecast.features import Describer, StepsAhead

_FEWEST_SAMPLED, _MOST_SAMPLED = 12_000, 40_000
_MOST_TESTED = 24_000
"""With more rows in the backtests, they hold a sample of the series."""
_ENOUGH_TESTED = 300
_MOST_ROWS_FITTED = 96_000
"""Over all backtests. It limits the origins beyond the fewest."""
_FEWEST_ORIGINS, _MOST_ORIGINS = 5, 30
_SPARE_ROWS = 3_000
"""Of earlier origins that are kept whole too, for an evaluator that asks for more."""
_SHORTEST_PAST = 5


@dataclass(frozen=True, eq=False)
class SampledRows:
    targets: StepsAhead
    origins: Ints
    """Those of the default backtests."""
    unchanged: Ints
    """The series that some backtest leaves out, as they had not changed by its origin."""


def sample_of(describer: Describer, horizon: int) -> SampledRows:
    histories, rng = describer.histories, derive_rng("forecast rows")
    firsts, lasts = histories.observed
    longest = int((lasts - firsts).max()) + 1
    _check_horizon(horizon, longest, describer.clock)
    # Earlier origins show too little of the season to be like the one that matters.
    shortest = max(min(2 * describer.clock.season, longest // 4, (longest - horizon) // 3), 2)
    drawn = _drawn(describer, horizon, shortest, rng)
    if not len(drawn := drawn.take(has_changed(describer, drawn))):
        message = "No series changes before its last value, so there is nothing to learn from."
        raise InputError(f"{message} Repeat each one's last value, or add more history.", "target")
    first, last = int(drawn.origins.min()), int(lasts[np.unique(drawn.series)].max())

    recent = np.flatnonzero(lasts > last - _FEWEST_ORIGINS * horizon)
    recent = rng.permutation(recent)
    recent = recent[np.argsort(lasts[recent] != last, kind="stable")]
    tested = np.sort(recent[: max(_MOST_TESTED // (_FEWEST_ORIGINS * horizon), 1)])
    each = len(tested) * horizon
    count = min(
        -(-_ENOUGH_TESTED // each), (last - first) // (2 * horizon), _MOST_ROWS_FITTED // len(drawn)
    )
    count = int(np.clip(count, _FEWEST_ORIGINS, _MOST_ORIGINS))
    if not len(origins := spaced_origins(first, last, horizon, count)):
        raise InputError(
            f"The series have changed for too short a time to test a forecast of "
            f"{describer.clock.steps(horizon)}. Shorten --horizon, or add more history.",
            "horizon",
        )
    spare = np.arange(origins[0] - horizon, first, -horizon)[: _SPARE_ROWS // each]
    whole = whole_horizons(describer, tested, np.r_[spare, origins], horizon)
    is_usable = has_changed(describer, whole)
    unchanged = np.unique(whole.series[~is_usable & (whole.origins >= origins[0])])
    both = [np.c_[part.series, part.origins, part.steps] for part in (drawn, whole.take(is_usable))]
    return SampledRows(StepsAhead(*np.unique(np.vstack(both), axis=0).T), origins, unchanged)


def whole_horizons(describer: Describer, series: Ints, origins: Ints, horizon: int) -> StepsAhead:
    """Every step from each origin that has a value, of each series that had begun by then."""
    histories = describer.histories
    grid = np.meshgrid(series, origins, np.arange(1, horizon + 1), indexing="ij")
    every = StepsAhead(*(axis.ravel() for axis in grid))
    has_begun = histories.observed[0][every.series] <= every.origins
    return every.take(has_begun & ~np.isnan(histories.at(every.series, every.ticks)))


def has_changed(describer: Describer, targets: StepsAhead) -> Bools:
    """Until a series has changed, nothing gives its errors a scale."""
    cells = describer.histories.cells(targets.series, targets.origins)
    return describer.usual_changes[0][cells] > 0


def _drawn(
    describer: Describer, horizon: int, shortest: int, rng: np.random.Generator
) -> StepsAhead:
    """Among all pairs of a value and a step ahead whose origin has `shortest` times behind it."""
    histories = describer.histories
    cells = np.flatnonzero(~np.isnan(histories.values))
    series, ticks = histories.series_of_cells[cells], histories.ticks_of_cells[cells]
    ends = np.cumsum(np.clip(ticks - histories.observed[0][series] - shortest + 1, 0, horizon))
    size = min(int(np.clip(len(cells) // 2, _FEWEST_SAMPLED, _MOST_SAMPLED)), int(ends[-1]))
    pairs = rng.choice(ends[-1], size, replace=False)
    chosen = ends.searchsorted(pairs, "right")
    steps = ends[chosen] - pairs
    return StepsAhead(series[chosen], ticks[chosen] - steps, steps)


def _check_horizon(horizon: int, longest: int, clock: Clock) -> None:
    most = min(longest - _SHORTEST_PAST, 2 * longest // 3)
    if horizon > most:
        remedy = f"Use --horizon {most} or less, or add" if most > 0 else "Add"
        raise InputError(
            f"The horizon is too long for the history: the longest series spans "
            f"{clock.steps(longest)}, too few to learn from a past and then test a forecast of "
            f"{clock.steps(horizon)}. {remedy} more history.",
            "horizon",
        )
