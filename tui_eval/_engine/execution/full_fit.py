"""The scores and facts of a candidate's fit on all rows."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.kinds.criterion import FitSummary
from tui_eval._core.kinds.metric import require_output
from tui_eval._core.results.journal import Record
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.scores.weights import effective_size
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.execution.fit_predict import EXTRA
from tui_eval._engine.execution.job import PREDICTIONS
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan.plan import Candidate, Plan


@dataclass(frozen=True, eq=False, kw_only=True)
class FullFit:
    summary: FitSummary
    converged: bool
    scores: Mapping[str, float]
    """By metric, for those that apply."""
    no_information: Mapping[str, float]
    true_error: float | None
    curve: Floats | None
    extras: Mapping[str, Floats]


def score_full_fit(
    record: Record, candidate: Candidate, predictions: Predictions, plan: Plan, notices: Notices
) -> FullFit:
    """Scores the fit's predictions, which can then be let go."""
    scores, no_information = {}, {}
    needs_no_information = any(r.overlapping for r in plan.resamplings.values())
    for name, named in plan.metrics.items():
        metric = named.instance
        with contextlib.suppress(NotApplicable), notices.guard(named):
            require_output(candidate.traits.output, metric, predictions.classes)
            scores[name] = metric.score(predictions)
            if needs_no_information and metric.has_losses(predictions.classes):
                loss = metric.no_information_loss(predictions)
                no_information[name] = math.nan if loss is None else float(loss)
    curve, truth = _curve(record, predictions), plan.dataset.truth
    return FullFit(
        summary=_summarise(record, candidate, predictions),
        converged=bool(record["converged"]),
        scores=scores,
        no_information=no_information,
        true_error=None if truth is None or curve is None else truth.error_of(curve),
        curve=curve,
        extras={k.removeprefix(EXTRA): v for k, v in record.items() if k.startswith(EXTRA)},
    )


def _summarise(record: Record, candidate: Candidate, predictions: Predictions) -> FitSummary:
    truth, values = predictions.truth, record[PREDICTIONS]
    rows, weights = len(truth), predictions.weighted(np.ones(len(truth)))
    total, size = weights.sum(), max(round(effective_size(weights)), 1)
    with np.errstate(all="ignore"):
        if predictions.classes:
            error = float(np.average(predictions.labels != truth, weights=weights))
            log_likelihood = (np.log(values[np.arange(rows), truth]) * weights).sum()
        else:
            error = float(np.average(np.square(values - truth), weights=weights))
            log_likelihood = -total * (np.log(2 * np.pi * error) + 1) / 2
    # Weighted rows hold only as much evidence as their effective number of equal ones.
    log_likelihood = record.get("log-likelihood", log_likelihood) * (size / total)
    return FitSummary(
        rows=size,
        classes=predictions.classes,
        training_error=error,
        dof=float(record["dof"]) if "dof" in record else None,
        log_likelihood=float(log_likelihood) if candidate.traits.likelihood else None,
        vc_dimension=int(record["vc-dimension"]) if "vc-dimension" in record else None,
    )


def _curve(record: Record, predictions: Predictions) -> Floats | None:
    """For classes, the one that each point is called."""
    curve = record.get("curve")
    if curve is None or not predictions.classes:
        return curve
    return replace(predictions, values=curve).labels.astype(np.float64)
