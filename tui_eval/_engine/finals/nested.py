"""The whole selection, made again inside each outer training part."""

from __future__ import annotations

import numpy as np

from tui_eval._core.errors import InputError, NoAnswer
from tui_eval._core.kinds.evaluator import CROSS_VALIDATION_INFLATION
from tui_eval._core.result import Estimate
from tui_eval._engine.draw import Draw
from tui_eval._engine.finals.fresh_rows import Tested, estimate_on
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan import Plan
from tui_eval._engine.refit import predict_held_out
from tui_eval._engine.scheduler import Scheduler
from tui_eval._engine.scope import Scope
from tui_eval._engine.selection import Selector
from tui_eval._engine.table import score_rows
from tui_eval._engine.trial import Trial


def nested(plan: Plan, scope: Scope, folds: int, scheduler: Scheduler) -> dict[str, Estimate]:
    resampling = plan.folds(folds)
    inner_plan = plan.for_selection_only()
    parts = []
    try:
        outer = scope.draw(resampling, "outer")
        for number, split in enumerate(outer.splits):
            scheduler.clock.stage = f"Nested fold {number + 1} of {len(outer)}"
            training = Scope(
                scope.whole, scope.seed, np.flatnonzero(split.counts(len(plan.dataset)))
            )
            # The inner runs' warnings would only repeat those of the study itself.
            trial = Trial(inner_plan, training, plan.candidates, Notices())
            trial.fit(scheduler)
            rows = score_rows(trial, plan.candidates, intervals=False)
            winner = Selector(trial, rows, plan.select_by).winner()
            fold = Draw(outer.population, [split], resampling, outer.seed + number)
            predictions = predict_held_out(scheduler, scope, winner, trial.thresholds[winner], fold)
            parts.append(Tested(predictions, winner.traits.output))
    except (InputError, ValueError, NoAnswer) as error:
        note = f"the selection cannot be made inside an outer fold ({error})"
        return dict.fromkeys(plan.metrics, Estimate(None, note=note))
    return estimate_on(parts, outer, plan, scheduler.notices, CROSS_VALIDATION_INFLATION)
