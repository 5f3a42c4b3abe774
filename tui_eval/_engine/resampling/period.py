"""How far ahead in time a study's final estimate speaks of."""

from __future__ import annotations

from statistics import median_low

import numpy as np

from tui_eval._engine.plan.final_methods import Nested
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.draw_splits import draw_split_sets, draw_splits
from tui_eval._engine.resampling.set_aside import set_aside
from tui_eval._engine.resampling.split_set import PARTS_OF_A_TEST


def period_of(plan: Plan) -> int | None:
    """A number of distinct times, or of rows where the file's order stands for time.

    `None` where the estimate is not for later times.
    """
    times = plan.dataset.time_order
    if times is None or not (plan.keeps_order or plan.study.score_only):
        return None
    if plan.study.score_only:
        return max(len(np.unique(times)) // PARTS_OF_A_TEST, 1)
    if plan.test is not None:
        later = plan.test.info.times
        return len(plan.test if later is None else np.unique(later))
    subset, split_set = set_aside(plan)
    final, selecting = plan.final.instance, plan.resamplings.get(plan.select_by)
    if split_set is None and selecting is not None and not isinstance(final, Nested):
        split_set = draw_split_sets(subset, plan)[selecting]
    elif split_set is None:
        folds = final.folds if isinstance(final, Nested) else Nested.folds
        try:
            split_set = draw_splits(subset, plan.folds(folds), "outer")
        except ValueError:
            return None
    place = split_set.population.places_in_time
    return median_low(len(np.unique(place[s.held_out(len(place))])) for s in split_set.splits)
