"""A metric's estimate and interval from a prediction set."""

from __future__ import annotations

import numpy as np

from tui_eval._core.kinds.evaluator import Estimates
from tui_eval._core.kinds.interval import Interval
from tui_eval._core.kinds.metric import Metric, require_output
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.scoring.held_out import Pooled
from tui_eval._engine.scoring.resample_result import ResampleResult
from tui_eval._host.configured import Configured


def estimate_metric(
    held_out: PredictionSet, name: str, plan: Plan, notices: Notices, inflation: float = 1.0
) -> Estimate:
    """Where the metric does not apply, the estimate has a note and no value."""
    named = plan.metrics[name]
    try:
        with notices.guard(named):
            evidence = evidence_from(
                held_out, named.instance, plan.intervals[name], plan.study.confidence, notices
            )
            evidence.for_next_period = plan.study.interval is None
            found = Estimates(evidence.held_out_scores(), evidence.bounds(inflation=inflation))
            return evidence.finish(found, 1)[0]
    except NotApplicable as reason:
        return Estimate(None, note=str(reason))


def evidence_from(
    held_out: PredictionSet,
    metric: Metric,
    interval: Configured[Interval],
    confidence: float,
    notices: Notices,
) -> ResampleResult:
    return ResampleResult(
        metric=metric,
        confidence=confidence,
        classes=held_out.predictions.classes,
        complete=True,
        held_out=pooled(held_out, metric),
        interval=interval,
        notices=notices,
    )


def pooled(held_out: PredictionSet, metric: Metric) -> Pooled:
    """Raises `NotApplicable` where the metric needs more than the model gives."""
    require_output(held_out.output, metric, held_out.predictions.classes)
    split_set = SplitSet.of(held_out)
    return Pooled(
        split_set=split_set,
        splits_done=len(split_set),
        metric=metric,
        positive=held_out.predictions.positive,
        predictions=held_out.predictions.on_rows(split_set.tested_rows).at(np.newaxis),
    )
