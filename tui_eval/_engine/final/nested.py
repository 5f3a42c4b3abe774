"""Nested cross-validation: the whole selection, made again inside each outer training part."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tui_eval._core.kinds.evaluator import CROSS_VALIDATION_INFLATION
from tui_eval._core.kinds.metric import Metric, require_output
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Output, Predictions
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import InputError, NoAnswer, NotApplicable
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.final.refit import predict_held_out
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.draw_splits import draw_splits
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval._engine.scoring.estimates import estimate_metric
from tui_eval._engine.selection.select import select


def nested(
    plan: Plan, subset: RowSubset, folds: int, scheduler: Scheduler
) -> tuple[dict[str, Estimate], PredictionSet | None]:
    """Each metric's estimate, and the outer folds' predictions for the metric that selects."""
    resampling, inner_plan = plan.folds(folds), plan.for_selection_only()
    parts: list[Predictions] = []
    outputs: list[Output] = []
    try:
        outer = draw_splits(subset, resampling, "outer")
        for number, split in enumerate(outer.splits):
            scheduler.eta.stage = f"Nested fold {number + 1} of {len(outer)}"
            training = replace(subset, rows=np.flatnonzero(split.counts(len(plan.dataset))))
            selection = select(inner_plan, training, scheduler, inner=True)
            winner, threshold = selection.fittable_winner, selection.winning_row.threshold
            fold = SplitSet(outer.population, [split], resampling, outer.seed + number)
            parts.append(predict_held_out(scheduler, subset, winner, threshold, fold))
            outputs.append(winner.traits.output)
    except (InputError, ValueError, NoAnswer) as error:
        note = f"the selection cannot be made inside an outer fold ({error})"
        return dict.fromkeys(plan.metrics, Estimate(None, note=note)), None

    estimates, held_out = {}, {}
    for name, metric in plan.metrics.items():
        try:
            values = _pool(parts, outputs, metric.instance)
        except NotApplicable as reason:
            estimates[name] = Estimate(None, note=str(reason))
            continue
        predictions = subset.dataset.paired(outer.tested_rows, values, None)
        held_out[name] = outer.prediction_set(
            predictions, outputs[0], subset.dataset.info.positions
        )
        estimates[name] = estimate_metric(
            held_out[name], name, plan, scheduler.notices, CROSS_VALIDATION_INFLATION
        )
    return estimates, held_out.get(plan.metric_name)


def _pool(parts: Sequence[Predictions], outputs: Sequence[Output], metric: Metric) -> Floats:
    """The folds' predictions as if from one model, though each has its own winner and threshold."""
    first = parts[0]
    for output in outputs:
        require_output(output, metric, first.classes)
    if first.classes and metric.needs == "labels":
        values = [np.eye(first.classes)[part.labels] for part in parts]
    elif first.classes and len(set(outputs)) > 1:
        raise NotApplicable("the outer folds' winners give scores on different scales")
    else:
        values = [part.values for part in parts]
    return np.concatenate(values)
