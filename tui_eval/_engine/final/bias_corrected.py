"""Bootstrap bias-corrected cross-validation (Tsamardinos, Greasidou and Borboudakis 2018).

Resample the held-out rows, select on each resample, and score that pick on the rows left out.

The mean of those scores depends on which resamples were drawn. Where the choice is easy, that noise
is larger than the bias. So the actual winner is scored on the same left-out rows, and only the mean
gap between the picks and the winner is added to its score.

The percentiles of those scores cannot reach past the losses that were seen, so they cover too
little when errors are few or losses skewed. The interval therefore also spans the winner's own
interval, moved to the corrected estimate.

On a metric that does not select, the picks may differ widely from the winner. Such a metric is
corrected only by the picks' optimism: a pick's left-out score, less the average of its in-resample
and all-rows scores.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tui_eval._core.kinds.evaluator import CROSS_VALIDATION_INFLATION, Estimates
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.held_out import HeldOut, Pooled, mean_of_defined
from tui_eval._engine.scoring.leaderboard import evidence_of
from tui_eval._engine.scoring.resample_result import ResampleResult
from tui_eval._engine.scoring.resampled_scores import held_out_scores, in_bag_scores, scores_under
from tui_eval._engine.selection.blending import Blender
from tui_eval._engine.selection.select import Selection

# Learning weights again is costly, and changes less the more rows there are.
_ROWS_TO_BLEND_AGAIN = 20_000
_FEWEST_BLENDS, _MOST_BLENDS = 5, 50


def bias_corrected(selection: Selection) -> dict[str, Estimate]:
    benchmark, selector = selection.benchmark, selection.selector
    plan, has_score = benchmark.plan, np.isfinite(selector.scores)
    scores = np.full((len(plan.candidates), len(benchmark.selecting.resamples)), np.nan)
    scored = [candidate for candidate in plan.candidates if has_score[candidate.index]]
    scores[has_score] = in_bag_scores(benchmark, scored)
    pooled = held_out_scores(benchmark, scored, benchmark.selecting)
    is_pooled = np.allclose(pooled, selector.scores[has_score], rtol=1e-9, atol=0)
    picks = np.array([-1 if pick is None else pick for pick in selector.choose_each(scores.T)])
    estimates = {}
    for name, metric in plan.metrics.items():
        try:
            with benchmark.notices.guard(metric):
                winner = evidence_of(benchmark, [selection.winner], plan.select_by, name)
                estimates[name] = _corrected(selection, winner, name, picks, is_pooled=is_pooled)
        except NotApplicable as reason:
            estimates[name] = Estimate(None, note=str(reason))
    if not is_pooled and (own := estimates[plan.metric_name]).low is not None:
        what = f"the estimate pools all held-out rows, while {plan.select_by} scores its own way"
        estimates[plan.metric_name] = replace(own, note="; ".join(filter(None, [what, own.note])))
    return estimates


def _corrected(
    selection: Selection, winner: ResampleResult, metric: str, picks: Ints, *, is_pooled: bool
) -> Estimate:
    benchmark, own = selection.benchmark, winner.held_out
    assert own is not None
    drawn, selects = benchmark.selecting.resamples, _selects(selection, own, metric)
    left_out = own.weighted_scores(_unseen(drawn))[0]

    def of_picks(score: Callable[[Benchmark, Candidate, str, Floats], Floats]) -> Floats:
        found = np.full(len(picks), np.nan)
        for pick in np.unique(picks[picks >= 0]):
            candidate, mine = benchmark.plan.candidates[pick], picks == pick
            found[mine] = score(benchmark, candidate, metric, drawn[mine])
        return found

    if selects:
        gaps = of_picks(_left_out) - left_out
        picks_do_better = (mean_of_defined(gaps) > 0) == winner.metric.higher_is_better
        selects = is_pooled or not picks_do_better
    if not selects:
        own_optimism = left_out - (own.weighted_scores(drawn)[0] + own.scores()) / 2
        gaps = of_picks(_optimism) - own_optimism
    bias = mean_of_defined(gaps[np.newaxis])
    if np.isnan(bias).all():
        raise NotApplicable("too few held-out rows to resample")
    value = np.clip(winner.held_out_scores() + bias, *winner.metric.limits(winner.classes))
    # R² and its like swing wildly on the few rows left out, so only the gaps are used.
    spread = gaps + (left_out if own.has_losses else winner.held_out_scores())
    tail = (1 - winner.confidence) / 2
    low, high = np.quantile(spread[np.isfinite(spread)], [tail, 1 - tail])
    inflation = 1.0 if benchmark.plan.study.score_only else CROSS_VALIDATION_INFLATION
    own_low, own_high = winner.bounds(inflation=inflation, around=value)
    joined = np.fmin(low, own_low), np.fmax(high, own_high)
    return winner.finish(Estimates(value, joined), 1)[0]


def _selects(selection: Selection, own: HeldOut, metric: str) -> bool:
    """Whether this is the metric that selects, if on another scale, as rmse is to mse."""
    benchmark, first = selection.benchmark, selection.benchmark.plan.metric_name
    selecting = benchmark.held_out([selection.winner], benchmark.selecting, first)
    return metric == first or (
        own.has_losses
        and selecting.has_losses
        and np.array_equal(own.row_losses()[0], selecting.row_losses()[0])
    )


def _left_out(benchmark: Benchmark, pick: Candidate, metric: str, drawn: Floats) -> Floats:
    """The pick's score on the rows that each resample leaves out."""
    held_out = benchmark.held_out([pick], benchmark.selecting, metric)
    sensitivity = benchmark.plan.threshold.tuned_for(pick.traits.output)
    scores: Floats = scores_under(held_out, drawn, _unseen(drawn), sensitivity)[0]
    if pick.combiner is None:
        return scores
    assert isinstance(held_out, Pooled)
    return scores + _cost_of_weights(benchmark, pick, held_out, drawn, scores)


def _cost_of_weights(
    benchmark: Benchmark, blend: Candidate, held_out: Pooled, drawn: Floats, scores: Floats
) -> float:
    """How much a blend's left-out scores change when each resample learns its own weights."""
    split_set = benchmark.selecting
    blender = Blender(benchmark, blend, benchmark.plan.candidates, split_set)
    bins = split_set.bins[split_set.tested_rows]
    sensitivity = benchmark.plan.threshold.sensitivity
    changes = []
    count = np.clip(_ROWS_TO_BLEND_AGAIN // len(bins), _FEWEST_BLENDS, _MOST_BLENDS)
    for counts, score in zip(drawn[:count, np.newaxis], scores, strict=False):
        values = blender.predict(blender.weights(counts[0, bins]))[np.newaxis]
        again = replace(held_out, predictions=replace(held_out.predictions, values=values))
        changes.append(scores_under(again, counts, _unseen(counts), sensitivity).item() - score)
    return float(np.nan_to_num(mean_of_defined(np.array(changes))))


def _optimism(benchmark: Benchmark, pick: Candidate, metric: str, drawn: Floats) -> Floats:
    try:
        held_out = benchmark.held_out([pick], benchmark.selecting, metric)
    except NotApplicable:
        # This pick lacks the probabilities that the winner has.
        return np.full(len(drawn), np.nan)
    sensitivity = benchmark.plan.threshold.tuned_for(pick.traits.output)
    left_out = scores_under(held_out, drawn, _unseen(drawn), sensitivity)[0]
    in_bag = scores_under(held_out, drawn, drawn, sensitivity)[0]
    return np.asarray(left_out - (in_bag + held_out.scores()) / 2)


def _unseen(drawn: Floats) -> Floats:
    return np.where(drawn == 0, 1.0, 0.0)
