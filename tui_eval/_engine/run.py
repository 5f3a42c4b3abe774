"""Running a plan, from the first fit to the final estimate. It knows no front."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tui_eval._core.errors import Cancelled, InputError
from tui_eval._core.events import Chosen, Event, Progress, Started
from tui_eval._core.journal import Journal
from tui_eval._core.result import CandidateResult, MetricSummary, Result, Selected
from tui_eval._core.splits import Split
from tui_eval._core.study import Compute
from tui_eval._engine.eta import Eta
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.execution.workers.choice import job_count, open_workers
from tui_eval._engine.execution.workers.threads import one_thread
from tui_eval._engine.final.final_estimate import final_estimate
from tui_eval._engine.final.holdout import set_aside
from tui_eval._engine.final.result_warnings import result_warnings
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan.baseline import baseline_for
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.plan.size import fits_by_grid
from tui_eval._engine.progress import ProgressReporter
from tui_eval._engine.resampling.given_splits import in_full, to_positions
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.leaderboard import blank_row, score_rows
from tui_eval._engine.selection.selector import Selector
from tui_eval._engine.selection.ties import no_worse_than

_ANY_CORES = Compute()


def run(
    plan: Plan,
    compute: Compute = _ANY_CORES,
    *,
    journal: Journal | None = None,
    on_event: Callable[[Event], None] = lambda event: None,
    live: bool = False,
    cancel: Callable[[], bool] = lambda: False,
) -> Result:
    """`live` adds `Scored` events. Raises `InputError`, `RunFailed` or `Cancelled`."""
    notices = Notices(debug=compute.debug)
    eta = Eta(fits_by_grid(plan), resamples=bool(plan.resamplings))
    subset, aside = set_aside(plan)
    baseline = baseline_for(subset.dataset, keeps_order=plan.keeps_order)
    benchmark = Benchmark(plan, subset, [baseline, *plan.candidates], notices)
    result = _blank_result(plan, blank_row(baseline))
    on_event(Started(result))
    with one_thread(), np.errstate(all="ignore"):
        with contextlib.closing(open_workers(plan, compute, eta)) as workers:
            progress = ProgressReporter(on_event, eta, workers, benchmark if live else None)
            scheduler = Scheduler(
                workers=workers,
                journal=journal,
                eta=eta,
                notices=notices,
                cancel=cancel,
                on_progress=progress.tell,
            )
            benchmark.fit(scheduler)
            progress.stop_scoring()
            baseline_row, *rows = score_rows(benchmark, benchmark.candidates)
            result = replace(result, baseline=baseline_row)
            selector = Selector(benchmark, rows, plan.select_by)
            result = _with_choice(result, benchmark, selector, rows)
            on_event(Chosen(result))
            assert result.winner is not None
            selected = final_estimate(benchmark, selector, result.winner, aside, scheduler)
            progress.finish()
        result = replace(result, selected=selected)
        advice = result_warnings(benchmark, result, baseline)
    return replace(result, warnings=(*result.warnings, *advice, *notices.collected()))


def estimate_seconds(
    plan: Plan, compute: Compute = _ANY_CORES, *, cancel: Callable[[], bool] = lambda: False
) -> float:
    """How long a run would take, from timing the first fits of each grid."""
    started = time.perf_counter()
    left: list[float] = []

    def listen(event: Event) -> None:
        if isinstance(event, Progress) and event.seconds_left is not None:
            left.append(event.seconds_left)

    with contextlib.suppress(Cancelled):
        run(plan, Compute(jobs=1), on_event=listen, cancel=lambda: bool(left) or cancel())
    if not left:
        raise Cancelled
    return time.perf_counter() - started + left[-1] / job_count(compute)


def first_splits(plan: Plan) -> list[Split]:
    """Those of the first evaluator that resamples, as positions in the file."""
    subset, _ = set_aside(plan)
    for split_set in subset.split_sets(plan).values():
        # A part left unsaid would take in the rows that were set aside.
        splits = (
            split_set.splits if subset.rows is None else in_full(split_set.splits, len(subset.rows))
        )
        return to_positions(splits, subset.dataset.positions)
    raise InputError("There are no splits to save: no evaluator resamples.", "evaluators")


def _blank_result(plan: Plan, baseline: CandidateResult) -> Result:
    metrics = {name: named.instance for name, named in plan.metrics.items()}
    return Result(
        task=plan.dataset.task,
        metrics=tuple(
            MetricSummary(
                name=name,
                higher_is_better=metric.higher_is_better,
                is_share=metric.needs == "labels" and (metric.lowest, metric.highest) == (0, 1),
            )
            for name, metric in metrics.items()
        ),
        evaluators={key: evaluator.spec for key, evaluator in plan.evaluators.items()},
        criteria={key: criterion.spec for key, criterion in plan.criteria.items()},
        select_by=plan.select_by,
        rule=plan.rule.name,
        confidence=plan.study.confidence,
        seed=plan.study.seed,
        data=plan.dataset.summary(),
        baseline=baseline,
        candidates=tuple(map(blank_row, plan.candidates)),
        warnings=(*plan.dataset.warnings, *(plan.test.warnings if plan.test else ())),
    )


def _with_choice(
    result: Result, benchmark: Benchmark, selector: Selector, rows: Sequence[CandidateResult]
) -> Result:
    plan, winner = benchmark.plan, selector.winner()
    standings = selector.standings(selector.scores)
    assert standings is not None
    best = plan.candidates[standings.best()]
    others = [c for c in plan.candidates if c is not best and np.isfinite(selector.scores[c.index])]
    tied = no_worse_than(benchmark, plan.select_by, best, others, comparisons=len(others))
    tied |= {best, winner}
    return replace(
        result,
        candidates=tuple(replace(row, tied=plan.candidates[row.index] in tied) for row in rows),
        selected=Selected(index=winner.index, final=None, confusion=None),
        picks={
            method: Selector(benchmark, rows, method).choose()
            for method in (*plan.evaluators, *plan.criteria)
        },
    )
