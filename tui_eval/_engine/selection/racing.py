"""Racing: fitting fold by fold, and letting the study's search drop candidates in between."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from tui_eval._core.kinds.search import Interim
from tui_eval._core.scores.weights import effective_size
from tui_eval._core.support.arrays import Floats, read_only
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.execution.batching import Task
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.resampled_scores import in_bag_scores
from tui_eval._engine.selection.blending import Blender

_MOST_STAGES = 10
_WORKERS_FOR_A_STAGE = 4


def race(benchmark: Benchmark, scheduler: Scheduler, number: int) -> None:
    """A round's candidates race against each other, and against earlier rounds' survivors."""
    splits = range(len(benchmark.selecting))
    step = math.ceil(len(splits) / _MOST_STAGES)
    entrants = [each for each in benchmark.plan.candidates if each.combiner is None]
    standing = [c for c in entrants if c.round <= number and c not in benchmark.dropped]
    stages = [splits[start : start + step] for start in splits[::step]]
    for stage in stages:
        workers = scheduler.dispatcher.workers.capacity()
        expected = _expected(benchmark, stages, number, stage, workers)
        scheduler.expect(expected, benchmark.is_standing)
        benchmark.fit_splits(scheduler, standing, stage)
        standing = [each for each in standing if not benchmark.has_failed(each)]
        if stage.stop == len(splits) or all(each.round < number for each in standing):
            break
        for loser in _losers(benchmark, standing, stage.stop):
            # A loser from an earlier round has all its fits already, so it stays in the table.
            if loser.round == number:
                standing.remove(loser)
                benchmark.dropped.add(loser)
                benchmark.changed.add(loser)
                scheduler.eta.count(loser.grid, len(splits) - stage.stop)


def _expected(
    benchmark: Benchmark, stages: Sequence[range], number: int, current: range, workers: int
) -> Iterator[Task]:
    """The tasks that follow the current stage if nobody is dropped, the surest first.

    A round's first stage is sure to be needed, and each further one less so. Later models cost
    more, so they go first and leave short jobs for the end, unless time may run out before them.
    Many workers can afford some waste, and take several stages of a costly model at once.
    """
    plan = benchmark.plan
    standing = [c for c in plan.candidates if c.combiner is None and benchmark.is_standing(c)]
    own = [each for each in standing if each.round == number]
    later = [list(grid) for _, grid in groupby(standing, lambda each: each.grid)]
    later = [grid for grid in later if grid[0].round > number]
    depth = max(workers // _WORKERS_FOR_A_STAGE, 1)
    for start in range(0, len(stages), depth):
        for grid in (own, *(later if plan.study.time_limit else reversed(later))):
            for stage in stages[start : start + depth]:
                if grid is not own or stage.start > current.start:
                    yield from benchmark.tasks_on(grid, stage)


def _losers(benchmark: Benchmark, standing: Sequence[Candidate], splits: int) -> list[Candidate]:
    plan = benchmark.plan
    scores = in_bag_scores(benchmark, standing, splits)
    is_scored = np.asarray(np.isfinite(scores).any(axis=1))
    rivals = [each for each, scored in zip(standing, is_scored, strict=True) if scored]
    scores = scores[is_scored][:, np.isfinite(scores[is_scored]).all(axis=0)]
    if len(rivals) < 2 or scores.shape[1] < len(benchmark.selecting.resamples) / 2:
        return []
    interim = _interim(
        benchmark, rivals, -scores if plan.metric.higher_is_better else scores, splits
    )
    with contextlib.suppress(NotApplicable), benchmark.notices.guard(plan.search):
        kept = np.asarray(plan.search.instance.survivors(interim), dtype=bool)
        if kept.shape != (len(rivals),) or not kept.any():
            raise ValueError("it must answer for each candidate, and keep at least one")
        return [each for each, stays in zip(rivals, kept, strict=True) if not stays]
    return []


def _interim(
    benchmark: Benchmark, rivals: Sequence[Candidate], losses: Floats, splits: int
) -> Interim:
    plan, split_set = benchmark.plan, benchmark.selecting
    tested, units = (
        np.unique(split_set.tested_rows[: split_set.offsets[splits]]),
        split_set.for_racing.units,
    )

    def row_losses(place: int) -> Floats | None:
        held_out = benchmark.held_out([rivals[place]], split_set, plan.metric_name, splits)
        return held_out.loss_terms()[0] if held_out.has_losses else None

    def blend_weights() -> Floats:
        weights = dict.fromkeys(rivals, 0.0)
        for blend in (each for each in plan.candidates if each.combiner):
            with contextlib.suppress(NotApplicable):
                blender = Blender(benchmark, blend, rivals, split_set, splits)
                for member, weight in zip(blender.members, blender.weights(), strict=True):
                    weights[member] = max(weights[member], weight)
        return np.array(list(weights.values()))

    weights = split_set.population.weights
    return Interim(
        losses=read_only(losses),
        grids=np.array([each.grid for each in rivals]),
        rows=len(tested) if weights is None else round(effective_size(weights[tested])),
        groups=None if units is None else len(np.unique(units[tested])),
        row_losses=row_losses,
        blend_weights=blend_weights,
    )
