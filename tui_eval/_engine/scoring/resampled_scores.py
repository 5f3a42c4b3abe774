"""Candidates' scores on resamples of their held-out rows, with any threshold tuned again."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tui_eval._core.support.arrays import Floats, chunks
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.held_out import HeldOut, Pooled
from tui_eval._engine.scoring.threshold_tuning import tune


def held_out_scores(
    benchmark: Benchmark, candidates: Sequence[Candidate], split_set: SplitSet
) -> Floats:
    """By the metric that selects, whatever an evaluator makes of them. NaN where there is none."""
    return _each_scored(benchmark, candidates, split_set, lambda _, held_out: held_out.scores())


def in_bag_scores(
    benchmark: Benchmark, candidates: Sequence[Candidate], splits: int | None = None
) -> Floats:
    """(candidates, resamples) by the metric that selects. NaN where it cannot score one."""
    split_set = benchmark.selecting if splits is None else benchmark.selecting.for_racing
    drawn = split_set.resamples

    def score(candidate: Candidate, held_out: HeldOut) -> Floats:
        sensitivity = benchmark.plan.threshold.tuned_for(candidate.traits.output)
        if isinstance(held_out, Pooled) and splits is None and sensitivity is None:
            return held_out.resampled_scores()
        if isinstance(held_out, Pooled) and split_set is not benchmark.selecting:
            held_out = replace(held_out, split_set=split_set)
        return scores_under(held_out, drawn, drawn, sensitivity)

    return _each_scored(benchmark, candidates, benchmark.selecting, score, splits, (len(drawn),))


def _each_scored(
    benchmark: Benchmark,
    candidates: Sequence[Candidate],
    split_set: SplitSet,
    score: Callable[[Candidate, HeldOut], Floats],
    splits: int | None = None,
    shape: tuple[int, ...] = (),
) -> Floats:
    """(candidates, *shape). `score` is given each batch's first candidate and its results."""
    plan = benchmark.plan
    place = {candidate: row for row, candidate in enumerate(candidates)}
    scores = np.full((len(candidates), *shape), np.nan)
    for batch in benchmark.batches(candidates, split_set):
        with (
            contextlib.suppress(NotApplicable),
            benchmark.notices.guard(plan.metrics[plan.metric_name]),
        ):
            held_out = benchmark.held_out(batch, split_set, plan.metric_name, splits)
            scores[[place[candidate] for candidate in batch]] = score(batch[0], held_out)
    return scores


def scores_under(
    held_out: HeldOut, drawn: Floats, scored: Floats, sensitivity: float | None
) -> Floats:
    """The scores with rows weighted by `scored`, one for each resample.

    With a `sensitivity`, each resample first tunes its threshold on the rows weighted by `drawn`.
    """
    if sensitivity is None or held_out.metric.needs != "labels":
        return held_out.weighted_scores(scored)
    assert isinstance(held_out, Pooled)
    predictions, split_set = held_out.predictions, held_out.split_set
    bins = split_set.bins[split_set.tested_rows[: len(predictions.truth)]]
    thresholds = [
        tune(predictions, sensitivity, drawn[some][:, bins])
        for some in chunks(len(drawn), len(bins))
    ]
    return held_out.weighted_scores(scored, np.concatenate(thresholds, axis=1))
