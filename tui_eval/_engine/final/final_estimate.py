"""The winner's final estimate, and its predictions for rows that it was not fitted on."""

from __future__ import annotations

import numpy as np

from tui_eval._core.results.result import Confusion, FinalEstimate, Selected
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.splitting.resamplings import KFold
from tui_eval._core.support.capture import captured
from tui_eval._core.support.errors import NoAnswer, describe
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.final.bias_corrected import bias_corrected
from tui_eval._engine.final.nested import nested
from tui_eval._engine.final.refit import predict_held_out, refit
from tui_eval._engine.plan.final_methods import BiasCorrected, Nested, NoFinal
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.draw_splits import draw_splits
from tui_eval._engine.resampling.set_aside import whole_test_file
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval._engine.scoring.estimates import estimate_metric
from tui_eval._engine.selection.select import Selection


def final_estimate(
    selection: Selection, aside: SplitSet | None, scheduler: Scheduler, *, contenders: int
) -> tuple[Selected, PredictionSet | None]:
    """Estimates the winner's error on new rows by the plan's final method.

    It also returns the predictions to compare references with. Under `nested`, these come from the
    outer folds.
    """
    plan, outer = selection.benchmark.plan, None
    scheduler.eta.stage = "Final estimate"
    metrics: dict[str, Estimate] | None
    if isinstance(method := plan.final.instance, Nested):
        held_out = _on_own_folds(selection, scheduler)
        metrics, outer = nested(plan, selection.benchmark.subset, method.folds, scheduler)
    elif isinstance(method, BiasCorrected | NoFinal):
        held_out = _on_own_folds(selection, scheduler)
        metrics = None if isinstance(method, NoFinal) else _corrected(selection, contenders)
    else:
        held_out = (
            _on_rows_set_aside(selection, aside, scheduler)
            if aside
            else _on_test(selection, scheduler)
        )
        metrics = {m: estimate_metric(held_out, m, plan, scheduler.notices) for m in plan.metrics}
    selected = Selected(
        index=selection.winner.index,
        final=None if metrics is None else FinalEstimate(method=plan.final.name, metrics=metrics),
        confusion=_confusion(held_out, plan),
        held_out=held_out,
    )
    return selected, outer or held_out


def _corrected(selection: Selection, contenders: int) -> dict[str, Estimate]:
    plan = selection.benchmark.plan
    if contenders == 1 and plan.threshold.sensitivity is None:
        # Chance had no part in the choice, so there is no bias to correct.
        return dict(selection.winning_row.estimates[plan.select_by])
    return bias_corrected(selection)


def _on_test(selection: Selection, scheduler: Scheduler) -> PredictionSet:
    plan = selection.benchmark.plan
    assert plan.test is not None
    fitted = refit(plan, selection.winning_row, scheduler)
    with captured() as call:
        predicted = fitted.predict(plan.test.x)
    if call.error is not None:
        reason = describe(call.error)
        raise NoAnswer(f"{fitted.label} failed on the test file: {reason}") from call.error
    if len(lost := np.nonzero(~np.isfinite(predicted.values))[0]):
        raise NoAnswer(
            f"The prediction of {fitted.label} overflows for data row "
            f"{plan.test.info.positions[lost[0]] + 1:,} of the test file. Correct or remove it."
        )
    values = plan.test.info.to_target_units(predicted.values)
    predictions = plan.test.paired(np.s_[:], values, predicted.threshold)
    positions = plan.test.info.positions
    return whole_test_file(plan).prediction_set(predictions, fitted.output, positions, "test")


def _on_rows_set_aside(
    selection: Selection, aside: SplitSet, scheduler: Scheduler
) -> PredictionSet:
    plan, winner = selection.benchmark.plan, selection.fittable_winner
    whole = RowSubset(plan.dataset, plan.study.seed)
    predictions = predict_held_out(scheduler, whole, winner, selection.winning_row.threshold, aside)
    return aside.prediction_set(predictions, winner.traits.output, plan.dataset.info.positions)


def _on_own_folds(selection: Selection, scheduler: Scheduler) -> PredictionSet | None:
    """The winner's held-out predictions, from the first repeat of an evaluator that keeps them.

    The one that selects is tried first. Where none keeps any, new folds are drawn and fitted.
    """
    benchmark, winner = selection.benchmark, selection.winner
    plan, subset, threshold = benchmark.plan, benchmark.subset, selection.winning_row.threshold
    drawn = (benchmark.split_sets.get(key) for key in (plan.select_by, *plan.evaluators))
    folds = next((each for each in drawn if each is not None and not each.overlapping), None)
    if folds is not None:
        predictions = benchmark.pooled([winner], folds).at(0)
    else:
        try:
            folds = draw_splits(subset, plan.folds(KFold.folds))
            predictions = predict_held_out(scheduler, subset, winner, threshold, folds)
        except (NoAnswer, ValueError):
            return None
    if not folds.repeats:
        return None
    return folds.prediction_set(predictions, winner.traits.output, subset.dataset.info.positions)


def _confusion(held_out: PredictionSet | None, plan: Plan) -> Confusion | None:
    if held_out is None or not (classes := plan.dataset.classes):
        return None
    if plan.study.score_only and held_out.output == "scores" and plan.threshold.sensitivity is None:
        # Such a column only ranks: it calls no row positive.
        return None
    counts = held_out.predictions.confusion()
    return Confusion(labels=classes, counts=tuple(map(tuple, counts.tolist())))
