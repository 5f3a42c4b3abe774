"""What is said of the winner: its final estimate, and its predictions for unseen rows."""

from __future__ import annotations

import numpy as np

from tui_eval._core.errors import NoAnswer
from tui_eval._core.resamplings import KFold
from tui_eval._core.result import (
    CandidateResult,
    Confusion,
    Estimate,
    FinalEstimate,
    HeldOutRows,
    Selected,
)
from tui_eval._engine.draw import Draw
from tui_eval._engine.final_methods import BiasCorrected, Nested, NoFinal
from tui_eval._engine.finals.bias_corrected import bias_corrected
from tui_eval._engine.finals.fresh_rows import Tested, estimate_on
from tui_eval._engine.finals.nested import nested
from tui_eval._engine.finals.separate_rows import on_test_file
from tui_eval._engine.refit import predict_held_out
from tui_eval._engine.scheduler import Scheduler
from tui_eval._engine.scope import Scope
from tui_eval._engine.selection import Selector
from tui_eval._engine.trial import Trial


def conclude(
    trial: Trial, selector: Selector, row: CandidateResult, aside: Draw | None, scheduler: Scheduler
) -> Selected:
    plan, method = trial.plan, trial.plan.final.instance
    scheduler.clock.stage = "Final estimate"
    metrics: dict[str, Estimate] | None
    held_out: HeldOutRows | None
    if isinstance(method, BiasCorrected | Nested | NoFinal):
        held_out = _own_held_out(trial, row, scheduler)
        metrics = _from_the_same_rows(trial, selector, row, scheduler)
    else:
        tested, draw = _test(trial, row, aside, scheduler)
        metrics = estimate_on([tested], draw, plan, trial.notices)
        held_out = HeldOutRows(
            source="data" if plan.test is None else "test",
            positions=(plan.test or plan.dataset).positions[draw.tested_rows],
            predictions=tested.predictions,
            output=tested.output,
        )
    return Selected(
        index=row.index,
        final=None if metrics is None else FinalEstimate(method=plan.final.name, metrics=metrics),
        confusion=_confusion(held_out, plan.dataset.classes),
        held_out=held_out,
    )


def _from_the_same_rows(
    trial: Trial, selector: Selector, row: CandidateResult, scheduler: Scheduler
) -> dict[str, Estimate] | None:
    plan, method = trial.plan, trial.plan.final.instance
    if isinstance(method, NoFinal):
        return None
    if isinstance(method, Nested):
        return nested(plan, trial.scope, method.folds, scheduler)
    if np.isfinite(selector.scores).sum() == 1 and plan.threshold.sensitivity is None:
        # Nothing was chosen, so there is no bias to correct.
        return dict(row.estimates[plan.select_by])
    return bias_corrected(trial, selector)


def _test(
    trial: Trial, row: CandidateResult, aside: Draw | None, scheduler: Scheduler
) -> tuple[Tested, Draw]:
    plan = trial.plan
    if aside is None:
        return on_test_file(plan, row)
    winner, whole = plan.candidates[row.index], Scope(plan.dataset, plan.study.seed)
    predictions = predict_held_out(scheduler, whole, winner, row.threshold, aside)
    return Tested(predictions, winner.traits.output), aside


def _own_held_out(trial: Trial, row: CandidateResult, scheduler: Scheduler) -> HeldOutRows | None:
    """From the first repeat of the selecting evaluator, of another, or of folds drawn for this."""
    plan, winner = trial.plan, trial.plan.candidates[row.index]
    draws = (trial.draws.get(key) for key in (plan.select_by, *plan.evaluators))
    draw = next((draw for draw in draws if draw is not None and not draw.overlapping), None)
    if draw is not None:
        predictions = trial.pooled([winner], draw).at(0)
    else:
        try:
            draw = trial.scope.draw(plan.folds(KFold.folds))
            predictions = predict_held_out(scheduler, trial.scope, winner, row.threshold, draw)
        except (NoAnswer, ValueError):
            return None
    if not draw.repeats:
        return None
    in_file_order = np.argsort(draw.tested_rows[draw.repeats[0]])
    return HeldOutRows(
        source="data",
        positions=trial.scope.dataset.positions[draw.tested_rows[in_file_order]],
        predictions=predictions.on_rows(in_file_order),
        output=winner.traits.output,
    )


def _confusion(held_out: HeldOutRows | None, classes: tuple[str, ...]) -> Confusion | None:
    if held_out is None or not classes:
        return None
    counts = held_out.predictions.confusion()
    return Confusion(labels=classes, counts=tuple(map(tuple, counts.tolist())))
