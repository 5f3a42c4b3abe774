"""Estimates from predictions for rows that took no part in the selection."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.errors import NotApplicable
from tui_eval._core.kinds.evaluator import Estimates
from tui_eval._core.kinds.family import Output
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.predictions import Predictions
from tui_eval._core.result import Estimate
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.scoring.held_out import Pooled
from tui_eval._engine.scoring.resample_result import ResampleResult, require_output


@dataclass(frozen=True, eq=False)
class Tested:
    """One winner's predictions for one test part."""

    predictions: Predictions
    output: Output


def estimate_on(
    parts: Sequence[Tested],
    split_set: SplitSet,
    plan: Plan,
    notices: Notices,
    inflation: float = 1.0,
) -> dict[str, Estimate]:
    """By metric. The parts follow the draw's splits."""
    estimates = {}
    for name, named in plan.metrics.items():
        try:
            with notices.guard(named):
                predictions = _pool(parts, named.instance)
                evidence = ResampleResult(
                    metric=named.instance,
                    confidence=plan.study.confidence,
                    classes=predictions.classes,
                    complete=True,
                    held_out=Pooled(
                        split_set=split_set,
                        splits_done=len(split_set),
                        metric=named.instance,
                        positive=predictions.positive,
                        predictions=predictions,
                    ),
                    interval=plan.intervals[name],
                    notices=notices,
                )
                found = Estimates(evidence.held_out_scores(), evidence.bounds(inflation=inflation))
                (estimates[name],) = evidence.finish(found, 1)
        except NotApplicable as reason:
            estimates[name] = Estimate(None, note=str(reason))
    return estimates


def _pool(parts: Sequence[Tested], metric: Metric) -> Predictions:
    """As one candidate's, though each part may have its own winner and threshold."""
    first = parts[0].predictions
    for part in parts:
        require_output(part.output, metric, first.classes)
    if first.classes and metric.needs == "labels":
        values = [np.eye(first.classes)[part.predictions.labels] for part in parts]
    elif first.classes and len({part.output for part in parts}) > 1:
        raise NotApplicable("the outer folds' winners give scores on different scales")
    else:
        values = [part.predictions.values for part in parts]
    truth = np.concatenate([part.predictions.truth for part in parts])
    return replace(first, truth=truth, values=np.concatenate(values)[np.newaxis], threshold=None)
