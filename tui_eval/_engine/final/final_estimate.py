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
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.final.bias_corrected import bias_corrected
from tui_eval._engine.final.holdout import on_test_file
from tui_eval._engine.final.nested import nested
from tui_eval._engine.final.refit import predict_held_out
from tui_eval._engine.plan.final_methods import BiasCorrected, Nested, NoFinal
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import Subset
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.estimates import Tested, estimate_on
from tui_eval._engine.selection.selector import Selector


def final_estimate(
    benchmark: Benchmark,
    selector: Selector,
    row: CandidateResult,
    aside: SplitSet | None,
    scheduler: Scheduler,
) -> Selected:
    plan, method = benchmark.plan, benchmark.plan.final.instance
    scheduler.eta.stage = "Final estimate"
    metrics: dict[str, Estimate] | None
    held_out: HeldOutRows | None
    if isinstance(method, BiasCorrected | Nested | NoFinal):
        held_out = _own_held_out(benchmark, row, scheduler)
        metrics = _from_the_same_rows(benchmark, selector, row, scheduler)
    else:
        tested, split_set = _test(benchmark, row, aside, scheduler)
        metrics = estimate_on([tested], split_set, plan, benchmark.notices)
        held_out = HeldOutRows(
            source="data" if plan.test is None else "test",
            positions=(plan.test or plan.dataset).positions[split_set.tested_rows],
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
    benchmark: Benchmark, selector: Selector, row: CandidateResult, scheduler: Scheduler
) -> dict[str, Estimate] | None:
    plan, method = benchmark.plan, benchmark.plan.final.instance
    if isinstance(method, NoFinal):
        return None
    if isinstance(method, Nested):
        return nested(plan, benchmark.subset, method.folds, scheduler)
    if np.isfinite(selector.scores).sum() == 1 and plan.threshold.sensitivity is None:
        # Nothing was chosen, so there is no bias to correct.
        return dict(row.estimates[plan.select_by])
    return bias_corrected(benchmark, selector)


def _test(
    benchmark: Benchmark, row: CandidateResult, aside: SplitSet | None, scheduler: Scheduler
) -> tuple[Tested, SplitSet]:
    plan = benchmark.plan
    if aside is None:
        return on_test_file(plan, row)
    winner, whole = plan.candidates[row.index], Subset(plan.dataset, plan.study.seed)
    predictions = predict_held_out(scheduler, whole, winner, row.threshold, aside)
    return Tested(predictions, winner.traits.output), aside


def _own_held_out(
    benchmark: Benchmark, row: CandidateResult, scheduler: Scheduler
) -> HeldOutRows | None:
    """From the first repeat of the selecting evaluator, of another, or of folds drawn for this."""
    plan, winner = benchmark.plan, benchmark.plan.candidates[row.index]
    split_sets = (benchmark.split_sets.get(key) for key in (plan.select_by, *plan.evaluators))
    split_set = next(
        (
            split_set
            for split_set in split_sets
            if split_set is not None and not split_set.overlapping
        ),
        None,
    )
    if split_set is not None:
        predictions = benchmark.pooled([winner], split_set).at(0)
    else:
        try:
            split_set = benchmark.subset.draw(plan.folds(KFold.folds))
            predictions = predict_held_out(
                scheduler, benchmark.subset, winner, row.threshold, split_set
            )
        except (NoAnswer, ValueError):
            return None
    if not split_set.repeats:
        return None
    in_file_order = np.argsort(split_set.tested_rows[split_set.repeats[0]])
    return HeldOutRows(
        source="data",
        positions=benchmark.subset.dataset.positions[split_set.tested_rows[in_file_order]],
        predictions=predictions.on_rows(in_file_order),
        output=winner.traits.output,
    )


def _confusion(held_out: HeldOutRows | None, classes: tuple[str, ...]) -> Confusion | None:
    if held_out is None or not classes:
        return None
    counts = held_out.predictions.confusion()
    return Confusion(labels=classes, counts=tuple(map(tuple, counts.tolist())))
