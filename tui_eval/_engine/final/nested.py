"""The whole selection, made again inside each outer training part."""

from __future__ import annotations

import numpy as np

from tui_eval._core.errors import InputError, NoAnswer
from tui_eval._core.kinds.evaluator import CROSS_VALIDATION_INFLATION
from tui_eval._core.result import Estimate
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.final.refit import predict_held_out
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import Subset
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.estimates import Tested, estimate_on
from tui_eval._engine.scoring.leaderboard import score_rows
from tui_eval._engine.selection.selector import Selector


def nested(plan: Plan, subset: Subset, folds: int, scheduler: Scheduler) -> dict[str, Estimate]:
    resampling = plan.folds(folds)
    inner_plan = plan.for_selection_only()
    parts = []
    try:
        outer = subset.draw(resampling, "outer")
        for number, split in enumerate(outer.splits):
            scheduler.eta.stage = f"Nested fold {number + 1} of {len(outer)}"
            training = Subset(
                subset.whole, subset.seed, np.flatnonzero(split.counts(len(plan.dataset)))
            )
            # The inner runs' warnings would only repeat those of the study itself.
            benchmark = Benchmark(inner_plan, training, plan.candidates, Notices())
            benchmark.fit(scheduler)
            rows = score_rows(benchmark, plan.candidates, intervals=False)
            winner = Selector(benchmark, rows, plan.select_by).winner()
            fold = SplitSet(outer.population, [split], resampling, outer.seed + number)
            predictions = predict_held_out(
                scheduler, subset, winner, benchmark.thresholds[winner], fold
            )
            parts.append(Tested(predictions, winner.traits.output))
    except (InputError, ValueError, NoAnswer) as error:
        note = f"the selection cannot be made inside an outer fold ({error})"
        return dict.fromkeys(plan.metrics, Estimate(None, note=note))
    return estimate_on(parts, outer, plan, scheduler.notices, CROSS_VALIDATION_INFLATION)
