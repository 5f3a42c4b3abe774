"""Bootstrap bias-corrected cross-validation (Tsamardinos, Greasidou and Borboudakis 2018).

Resample the held-out rows, select on the resample, and score that choice on the rows left out.

The mean of those scores wavers with the resamples drawn, by more than the bias where the choice is
easy. So the same resamples score the actual winner too, and their error on it is taken off.

The percentiles of those scores cannot reach past the losses that were seen, so they cover too
little when errors are few or losses skewed. The winner's own interval, moved to the corrected
estimate, is therefore joined to them.
"""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

import numpy as np

from tui_eval._core.arrays import Floats, Ints, chunks
from tui_eval._core.errors import NotApplicable
from tui_eval._core.kinds.evaluator import CROSS_VALIDATION_INFLATION, Estimates
from tui_eval._core.result import Estimate
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.held_out import Pooled, mean_of_defined
from tui_eval._engine.scoring.leaderboard import evidence_of
from tui_eval._engine.scoring.resample_result import ResampleResult
from tui_eval._engine.scoring.threshold_tuning import tune
from tui_eval._engine.selection.selector import Selector


def bias_corrected(benchmark: Benchmark, selector: Selector) -> dict[str, Estimate]:
    plan, split_set = benchmark.plan, benchmark.split_sets[benchmark.plan.select_by]
    contenders = [c for c in plan.candidates if np.isfinite(selector.scores[c.index])]
    scores = np.full((len(plan.candidates), len(split_set.resamples)), np.nan)
    with (
        contextlib.suppress(NotApplicable),
        benchmark.notices.guard(plan.metrics[plan.metric_name]),
    ):
        for batch in benchmark.batches(contenders, split_set):
            in_bag = _scores(
                benchmark,
                batch,
                split_set,
                plan.metric_name,
                split_set.resamples,
                split_set.resamples,
            )
            scores[[candidate.index for candidate in batch]] = in_bag
    choices = selector.choose_each(scores.T)
    winners = np.array([-1 if choice is None else choice for choice in choices])
    estimates, winner = {}, selector.winner()
    for name, metric in plan.metrics.items():
        try:
            with benchmark.notices.guard(metric):
                left_out = _left_out_scores(benchmark, split_set, name, winners)
                evidence = evidence_of(benchmark, [winner], plan.select_by, name)
                estimates[name] = _summarise(left_out, evidence)
        except NotApplicable as reason:
            estimates[name] = Estimate(None, note=str(reason))
    return estimates


def _left_out_scores(
    benchmark: Benchmark, split_set: SplitSet, metric: str, winners: Ints
) -> Floats:
    """The score of each resample's winner on the rows that the resample lacks."""
    scores = np.full(len(winners), np.nan)
    for winner in np.unique(winners[winners >= 0]):
        drawn = split_set.resamples[winners == winner]
        batch = [benchmark.plan.candidates[winner]]
        unseen = (drawn == 0).astype(np.float64)
        scores[winners == winner] = _scores(benchmark, batch, split_set, metric, drawn, unseen)[0]
    return scores


def _summarise(left_out: Floats, winner: ResampleResult) -> Estimate:
    assert winner.held_out is not None
    unseen = (winner.held_out.split_set.resamples == 0).astype(np.float64)
    gaps = left_out - winner.held_out.weighted_scores(unseen)[0]
    bias = mean_of_defined(gaps[np.newaxis])
    if np.isnan(bias).all():
        raise NotApplicable("too few held-out rows to resample")
    value = np.clip(winner.held_out_scores() + bias, *winner.metric.limits(winner.classes))
    if not winner.held_out.has_losses:
        # R² and its like swing wildly on the few rows left out, so only the gaps are used.
        left_out = winner.held_out_scores() + gaps
    tail = (1 - winner.confidence) / 2
    low, high = np.quantile(left_out[np.isfinite(left_out)], [tail, 1 - tail])
    own_low, own_high = winner.bounds(inflation=CROSS_VALIDATION_INFLATION, around=value)
    joined = np.fmin(low, own_low), np.fmax(high, own_high)
    return winner.finish(Estimates(value, joined), 1)[0]


def _scores(
    benchmark: Benchmark,
    batch: Sequence[Candidate],
    split_set: SplitSet,
    metric: str,
    drawn: Floats,
    scored: Floats,
) -> Floats:
    """Under the weights `scored`, with any threshold tuned again under the weights `drawn`."""
    held_out, sensitivity = (
        benchmark.held_out(batch, split_set, metric),
        benchmark.plan.threshold.sensitivity,
    )
    if sensitivity is None or batch[0].traits.output == "labels":
        if scored is split_set.resamples and isinstance(held_out, Pooled):
            return held_out.resampled_scores()
        return held_out.weighted_scores(scored)
    assert isinstance(held_out, Pooled)
    bins = split_set.bins[split_set.tested_rows]
    thresholds = [
        tune(held_out.predictions, sensitivity, drawn[some][:, bins])
        for some in chunks(len(drawn), len(bins))
    ]
    return held_out.weighted_scores(scored, np.concatenate(thresholds, axis=1))
