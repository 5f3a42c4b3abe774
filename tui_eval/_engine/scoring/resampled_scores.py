"""Candidates' scores on resamples of their held-out rows, with any threshold tuned again."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

import numpy as np

from tui_eval._core.support.arrays import Floats, chunks
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.held_out import HeldOut, Pooled
from tui_eval._engine.scoring.threshold_tuning import tune


def in_bag_scores(
    benchmark: Benchmark, candidates: Sequence[Candidate], splits: int | None = None
) -> Floats:
    """(candidates, resamples) by the metric that selects. NaN where it cannot score one."""
    plan, split_set = benchmark.plan, benchmark.selecting
    drawn = split_set.resamples
    place = {candidate: row for row, candidate in enumerate(candidates)}
    scores = np.full((len(candidates), len(drawn)), np.nan)
    for batch in benchmark.batches(candidates, split_set):
        with (
            contextlib.suppress(NotApplicable),
            benchmark.notices.guard(plan.metrics[plan.metric_name]),
        ):
            held_out = benchmark.held_out(batch, split_set, plan.metric_name, splits)
            sensitivity = plan.threshold.tuned_for(batch[0].traits.output)
            if isinstance(held_out, Pooled) and splits is None and sensitivity is None:
                found = held_out.resampled_scores()
            else:
                found = scores_under(held_out, drawn, drawn, sensitivity)
            scores[[place[candidate] for candidate in batch]] = found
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
