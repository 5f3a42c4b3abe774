"""Methods of choosing, judged against the truth over many fresh samples of generated data."""

from __future__ import annotations

import contextlib
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.splitting.splits import population_of
from tui_eval._core.study.study import Compute
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.pickling import dumps
from tui_eval._core.support.seeds import derive_seed
from tui_eval._engine.execution.scheduler import open_scheduler
from tui_eval._engine.execution.workers.choice import job_count
from tui_eval._engine.execution.workers.local import LocalWorkers
from tui_eval._engine.explore.every_method import other_criteria, suitable_evaluators
from tui_eval._engine.explore.findings import Contest, MethodRecord
from tui_eval._engine.explore.variant import Runner, without_blends, without_final
from tui_eval._engine.plan import defaults
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval._engine.scoring.leaderboard import estimates_by
from tui_eval._engine.selection.select import select
from tui_eval._engine.selection.selector import Selector
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.spec_syntax import Spec, parse_spec

SAMPLES = 200
# More choose no better on the square wave: see docs/reference/coverage.md.
_BOOTSTRAP_SAMPLES = "50"
_SAMPLES_PER_BATCH = 10
_SECONDS_BETWEEN_REPORTS = 0.5


def contest_plan(plan: Plan, catalogue: Catalogue, run: Runner) -> Plan:
    """The study's single candidates under its own methods and every other that applies.

    They choose by the metric in which the truth is known. Raises `InputError` where it is not.
    """
    dataset = without_final(plan).dataset
    info = dataset.info
    if dataset.truth is None:
        raise InputError("Fresh samples need generated data, such as demo:square-wave.", "data")
    if info.columns or any(v is not None for v in (info.groups, info.times, info.fit_weights)):
        raise InputError(
            "Fresh samples have no groups, times or weights. Take those out of the plan first."
        )
    own = {evaluator.name for evaluator in plan.evaluators.values()}
    added = []
    for evaluator in suitable_evaluators(plan, catalogue)[0]:
        spec = parse_spec(evaluator.label)
        if "samples" in evaluator.params:
            spec = Spec(spec.name, {"samples": _BOOTSTRAP_SAMPLES, **spec.options})
        if evaluator.name not in own:
            added.append(str(spec))
    study = replace(
        without_blends(plan),
        evaluators=(*plan.study.evaluators, *added),
        criteria=(*plan.study.criteria, *other_criteria(plan, catalogue, run)[0]),
        metrics=(catalogue.own(defaults.METRIC[dataset.task], "metric"),),
        select_by=None,
        threshold=None,
        cost=None,
        final="none",
        test=None,
        splits=None,
        diagnostics=(),
    )
    rows = RowInfo(positions=np.arange(len(dataset)))
    return make_plan(replace(dataset, info=rows), study, catalogue)


def fresh_sample(plan: Plan, number: int) -> RowSubset:
    """As many new rows as the plan has, from the same source, with a seed for their splits."""
    assert plan.dataset.truth is not None
    seed = derive_seed(plan.study.seed, "fresh sample", number)
    x, y = plan.dataset.truth.draw(len(plan.dataset), seed)
    return RowSubset(replace(plan.dataset, x=x, y=y), seed)


def judge_sample(plan: Plan, number: int, cancel: Callable[[], bool] = lambda: False) -> Floats:
    """A line for each method: its pick's true error, and its estimate of that with both ends.

    What a method does not give is NaN. A last line has the lowest true error of any candidate.
    """
    subset = fresh_sample(plan, number)
    plan = replace(plan, dataset=subset.dataset)
    methods = (*plan.evaluators, *plan.criteria)
    lines = np.full((len(methods) + 1, 4), np.nan)
    with open_scheduler(plan, Compute(jobs=1), None, lambda _: None, False, cancel) as scheduler:
        selection = select(plan, subset, scheduler, inner=True)
        benchmark, rows = selection.benchmark, selection.rows
        for line, method in zip(lines, methods, strict=False):
            if (pick := Selector(benchmark, rows, method).choose()) is None:
                continue
            line[0] = rows[pick].true_error
            if method in plan.evaluators:
                # Only the pick needs an interval.
                picked = [plan.candidates[pick]]
                (estimate,) = estimates_by(benchmark, picked, method, plan.metric_name).values()
                line[1:] = estimate.value, estimate.low, estimate.high
    lines[-1, 0] = min(row.true_error for row in rows if row.true_error is not None)
    return lines


def hold_contest(
    plan: Plan, compute: Compute, cancel: Callable[[], bool], samples: int = SAMPLES
) -> Iterator[Contest]:
    """Yields the standings now and then, and last those over all samples. Takes a `contest_plan`.

    This process judges samples too, and at the end any that a worker still owes. So it never
    waits, and the answer does not depend on the workers.
    """
    judged: dict[int, Floats] = {}
    waiting, helpers = deque(range(samples)), job_count(compute) - 1
    busy: set[Future[Any]] = set()
    reported = -np.inf
    with contextlib.closing(LocalWorkers(plan.dataset, helpers + 1, None, lambda: True)) as workers:
        while len(judged) < samples:
            while len(busy) < helpers and len(waiting) > _SAMPLES_PER_BATCH:
                batch = [waiting.pop() for _ in range(_SAMPLES_PER_BATCH)]
                busy.add(workers.send(dumps(plan), partial(_judge_batch, batch)))
            number = waiting.popleft() if waiting else min(set(range(samples)) - judged.keys())
            judged[number] = judge_sample(plan, number, cancel)
            for future in [each for each in busy if each.done()]:
                busy.remove(future)
                if isinstance(answer := workers.outcome(future), dict):
                    judged |= answer
            if len(judged) == samples or time.monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                yield _standings(plan, np.array([judged[n] for n in sorted(judged)]), samples)


def _judge_batch(numbers: Sequence[int], pickled_plan: bytes) -> dict[int, Floats]:
    plan = pickle.loads(pickled_plan)
    return {number: judge_sample(plan, number) for number in numbers}


def _standings(plan: Plan, judged: Floats, planned: int) -> Contest:
    """`judged` stacks the samples' lines. Squared errors are rooted, sample by sample."""
    if not plan.dataset.classes:
        judged = np.sqrt(np.maximum(judged, 0))
    records = [
        _record(plan, method, lines[~np.isnan(lines[:, 0])])
        for method, lines in zip(
            (*plan.evaluators, *plan.criteria), judged.swapaxes(0, 1), strict=False
        )
        if not np.isnan(lines[:, 0]).all()
    ]
    return Contest(
        samples=len(judged),
        planned=planned,
        lowest=float(judged[:, -1, 0].mean()),
        methods=tuple(sorted(records, key=lambda record: -record.true_error)),
    )


def _record(plan: Plan, method: str, lines: Floats) -> MethodRecord:
    truth, estimate, low, high = lines.T
    is_evaluator, misses = method in plan.evaluators, estimate - truth
    holds = ((low <= truth) & (truth <= high))[~np.isnan(low + high)]
    return MethodRecord(
        method=method,
        samples=len(lines),
        true_error=float(truth.mean()),
        bias=float(misses.mean()) if is_evaluator else None,
        spread=float(misses.std(ddof=1)) if is_evaluator and len(lines) > 1 else None,
        coverage=float(holds.mean()) if len(holds) else None,
        fits=_fits_per_candidate(plan, method) * len(plan.candidates),
    )


def _fits_per_candidate(plan: Plan, method: str) -> int:
    if method not in plan.resamplings:
        return 1
    splits = plan.resamplings[method].count(population_of(plan.dataset))
    return splits + plan.evaluators[method].instance.uses_full_fit
