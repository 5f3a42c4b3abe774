"""Refusing options that are out of range, or that cannot run together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from tui_eval._core.kinds.evaluator import has_tally
from tui_eval._core.kinds.metric import would_ignore_weights
from tui_eval._core.scores.bounds import check_confidence
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._engine.plan.blends import blendable
from tui_eval._engine.plan.final_methods import BiasCorrected, SetAside
from tui_eval._engine.plan.plan import Plan
from tui_eval._host.configured import Configured

_LARGEST_SQUARED = 1e140
_FLOAT = np.finfo(np.float64)


def check_numbers(study: Study) -> None:
    check_confidence(study.confidence)
    if study.fit_timeout is not None and not 0 < study.fit_timeout < 1e9:
        raise InputError("The fit timeout must be a number of seconds above 0.", "fit_timeout")
    if study.time_limit is not None and not 0 < study.time_limit < 1e9:
        raise InputError("The time limit must be a number of seconds above 0.", "time_limit")
    if min(study.rounds, default=1) < 1:
        raise InputError("A round must hold at least one model.", "rounds")


def check_conflicts(plan: Plan) -> None:
    _check_combination(plan)
    _check_race_and_blend(plan)
    _check_magnitude(plan)
    _check_sign(plan)
    _check_weights(plan)


def why_no_correction(plan: Plan, *, asked_for: bool = False) -> str | None:
    """Why the bias correction cannot repeat the selection on held-out rows; `None` if it can."""
    resampling = plan.resamplings.get(plan.select_by)
    if resampling is None:
        return f"{plan.select_by} holds no rows out"
    if plan.evaluators[plan.select_by].instance.optimistic and not asked_for:
        return f"{plan.select_by} scores training rows too"
    for name in [plan.metric_name] if asked_for else plan.metrics:
        has_losses = plan.metrics[name].instance.has_losses(len(plan.dataset.classes))
        if resampling.overlapping and not has_losses:
            return f"{plan.select_by} keeps only per-row losses, and {name} has none"
    return None


def _check_combination(plan: Plan) -> None:
    selecting = plan.resamplings.get(plan.select_by)
    if plan.test is not None and plan.study.final is not None:
        raise InputError("A test file gives the final estimate. Drop --final or --test.", "final")
    is_corrected = isinstance(plan.final.instance, BiasCorrected)
    if is_corrected and (reason := why_no_correction(plan, asked_for=True)):
        raise InputError(f"No bias correction is possible: {reason}. Use --final nested.", "final")
    if plan.split_columns and isinstance(plan.final.instance, SetAside):
        raise InputError(
            f"A final holdout would ignore the columns that {plan.select_by} splits by. "
            "Use --final nested, or --test.",
            "final",
        )
    if plan.rule.instance.uses_standard_error and selecting is None:
        raise InputError(
            f"The rule {plan.rule.name} needs a standard error, and {plan.select_by} has none. "
            "Select by an evaluator that holds rows out.",
            "rule",
        )
    if plan.threshold.sensitivity is not None and (selecting is None or selecting.overlapping):
        raise InputError(
            f"A threshold is tuned on held-out predictions, which {plan.select_by} does not keep. "
            "Select by folds or a holdout.",
            "threshold",
        )
    if plan.given_splits is not None and not plan.resamplings:
        raise InputError("A splits file needs an evaluator that resamples.", "splits")


def _check_race_and_blend(plan: Plan) -> None:
    reason, remedy = plan.why_not_pooled(plan.select_by), "Select by folds or a holdout."
    if reason and plan.races:
        raise InputError(f"There can be no {plan.search.name}: {reason}. {remedy}", "search")
    for name in (each.family.name for each in plan.candidates if each.combiner):
        if reason:
            raise InputError(f"There can be no {name}: {reason}. {remedy}", "models")
        if len(blendable(plan.candidates, plan)) < 2:
            kind = " that give probabilities" if plan.dataset.classes else ""
            raise InputError(
                f"{name} needs at least two other candidates{kind}. Add them with --model.",
                "models",
            )


def _check_magnitude(plan: Plan) -> None:
    """Refuses a metric, such as mse, that overflows or vanishes in the target's units."""
    y = plan.dataset.y
    span = float(np.ptp(y))
    if plan.dataset.classes or 1 / _LARGEST_SQUARED < span < _LARGEST_SQUARED:
        return
    for name, metric in plan.metrics.items():
        if metric.instance.has_losses(0):
            with np.errstate(all="ignore"):
                losses = metric.instance.losses(plan.dataset.paired(np.s_[:], y[::-1] + span, None))
            if not _FLOAT.tiny / _FLOAT.eps < np.abs(losses).max() < _FLOAT.max * _FLOAT.eps:
                raise InputError(
                    f'"{plan.dataset.target}" spans {span:.0e}, where {name} overflows or '
                    "vanishes. Give it in another unit, or choose the metric mae or r2.",
                    "metrics",
                )


def _check_sign(plan: Plan) -> None:
    """Refuses the models and metrics for counts, where a target is negative."""
    lowest = min(each.y.min() for each in (plan.dataset, plan.test) if each)
    needing = {
        "models": [each.family.label for each in plan.candidates if each.traits.log_link],
        "metrics": [name for name, each in plan.metrics.items() if each.instance.counts_only],
    }
    if plan.dataset.y_to_fit.min() >= 0:
        del needing["models"]
    if lowest >= 0:
        del needing["metrics"]
    for field, names in needing.items():
        for name in names:
            raise InputError(
                f'{name} is for a target that is never negative, unlike "{plan.dataset.target}". '
                "Choose another.",
                field,
            )


def _check_weights(plan: Plan) -> None:
    """Refuses a method that averages over rows itself, and would count them all alike."""
    if not plan.is_weighted:
        return
    tallying = [each for each in plan.evaluators.values() if has_tally(each.instance)]
    asked = [each.method for each in plan.diagnostics if each.asked]
    unable: dict[str, Sequence[Configured[Any]]] = {
        "metric": [each for each in plan.metrics.values() if would_ignore_weights(each.instance)],
        "evaluator": [each for each in tallying if not each.instance.sampling_weights],
        "diagnostic": [each for each in asked if not each.instance.sampling_weights],
    }
    for kind, methods in unable.items():
        for method in methods:
            raise InputError(
                f"The {kind} {method.name} (from {method.origin}) does not declare "
                "sampling_weights, so it may count every row alike, and these rows have weights. "
                f"Choose another {kind}, or ask its author to add them.",
                f"{kind}s",
            )
