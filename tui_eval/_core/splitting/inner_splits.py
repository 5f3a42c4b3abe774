"""Folds within a training part, for steps that must not learn from a row's own target."""

import numpy as np

from tui_eval._core.data.rows import Rows
from tui_eval._core.splitting.resamplings import KFold, splits_in_time
from tui_eval._core.splitting.splits import Population, Split, population_from
from tui_eval._core.support.arrays import Ints
from tui_eval._core.support.seeds import derive_rng


def inner_folds(rows: Rows, folds: int) -> list[tuple[Ints, Ints]]:
    """The training and the test rows of each fold. There are none for a lone row or group.

    Groups stay whole and a row's copies together. Where rows have times, they are cut into `folds`
    blocks, and each but the first is tested on those before it.
    """
    population = population_from(rows.y, rows.classes, rows.origin, rows.times)
    folds = min(folds, population.unit_count)
    if folds < 2:
        return []
    # Rows of a single time have no order to keep.
    has_order = population.times is not None and population.times[0] < population.times[-1]
    if has_order:
        splits = _in_time(population, folds)
    else:
        splits = KFold(folds).draw(population, derive_rng(rows.seed, "inner folds"))
    return [(np.flatnonzero(s.counts(len(rows))), s.held_out(len(rows))) for s in splits]


def _in_time(population: Population, folds: int) -> list[Split]:
    units = population.unit_count
    starts = [units * block // folds for block in range(1, folds)]
    # Where most rows share the first time, evenly spaced cuts would all land at the start.
    return splits_in_time(population, starts if population.cut(starts[-1]) else [units - 1], gap=0)
