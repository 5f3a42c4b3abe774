"""A grid of LightGBM sizes, beside LightGBM's own cross-validation."""

from collections.abc import Iterator

import lightgbm
import numpy as np
from speed_timing import Row, duration, plan_for, table_for, timed_in_turn
from speed_workloads import numbers

from tui_eval._engine.resampling.set_aside import first_splits

SIZES = np.arange(25, 501, 25)


def rounds() -> Iterator[Row]:
    """The peer bins all rows once, and fits no model on them. Our bins are each training part's."""
    data = x, y = numbers(20_000, 20)
    study = (data, f"lightgbm size={','.join(map(str, SIZES))}", "kfold")
    splits = first_splits(plan_for(*study))
    folds = [(np.flatnonzero(s.counts(len(y))), s.held_out(len(y))) for s in splits]
    scores = {}

    def ours() -> None:
        rows = table_for(*study).candidates
        scores["ours"] = [row.estimate("kfold", "mse").value for row in rows]

    def peer() -> None:
        parameters = {"objective": "regression", "num_threads": 1, "verbosity": -1}
        curve = lightgbm.cv(parameters, lightgbm.Dataset(x, y), int(SIZES[-1]), folds=folds)
        scores["peer"] = np.take(curve["valid l2-mean"], SIZES - 1)

    own, other = timed_in_turn(ours, peer, seconds=70)
    gap = np.abs(scores["ours"] / scores["peer"] - 1).max()
    title = "`lightgbm` beside `lightgbm.cv`: 10-fold, 20,000 × 20, 20 sizes up to 500"
    figure = f"{own / other:.2f}× ({duration(own)} against {duration(other)})"
    cells = [title, f"{figure}; scores differ by {gap:.1%}"]
    yield Row(cells, bool(own <= 1.3 * other and gap < 0.02), "at most 1.3×")


MEASURES = {"lightgbm": rounds}
