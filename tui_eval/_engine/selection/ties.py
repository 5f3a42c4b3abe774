"""Each candidate's difference from the winner, and the ties that follow from it."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tui_eval._core.results.result import CandidateResult
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.differences import inflation_of_folds, paired_differences
from tui_eval._engine.selection.select import Selection


def compared_rows(selection: Selection) -> list[CandidateResult]:
    """The candidates' rows with `difference` and `tied`, and then the baseline's, which never ties.

    Ties are judged against the best. Where that clearly beats the baseline, no candidate that
    scores worse than the baseline is tied, however uncertain its own difference.
    """
    benchmark, selector, winner = selection.benchmark, selection.selector, selection.winner
    plan, standings = benchmark.plan, selector.standings(selector.scores)
    assert standings is not None
    best = plan.candidates[standings.best()]
    scored = [c for c in plan.candidates if np.isfinite(selector.scores[c.index])]
    split_set = benchmark.split_sets.get(plan.select_by)
    shown = {candidate: selector.scores[candidate.index] for candidate in scored}
    baseline = selection.baseline_row.estimate(plan.select_by, plan.metric_name).value
    count = max(len(scored) + len(benchmark.dropped), 2)

    def differences_from(anchor: Candidate, rivals: Sequence[Candidate]) -> dict[int, Estimate]:
        others = [candidate for candidate in rivals if candidate is not anchor]
        if split_set is None or not others:
            return {}
        # On one test set, intervals are not widened. So the correction covers all pairs of
        # candidates there, to allow for the data having chosen the winner.
        tails = (count if _is_one_test_set(split_set) else 2) * (count - 1)
        return _differences(benchmark, split_set, anchor, others, tails, shown)

    from_winner = differences_from(winner, scored)
    from_best = from_winner if best is winner else differences_from(best, scored)
    tied = _not_worse(benchmark, from_best)
    if baseline is not None and split_set is not None:
        shown[selection.baseline] = baseline
        from_winner |= differences_from(winner, [selection.baseline])
        sign = -1 if plan.metric.higher_is_better else 1
        worse = tied & {each.index for each in scored if sign * shown[each] > sign * baseline}
        if worse and not cannot_beat(benchmark, plan.select_by, best, selection.baseline):
            tied -= worse
    tied |= {best.index, winner.index}
    return [
        replace(row, difference=from_winner.get(row.index), tied=row.index in tied)
        for row in (*selection.rows, selection.baseline_row)
    ]


def cannot_beat(benchmark: Benchmark, method: str, winner: Candidate, baseline: Candidate) -> bool:
    """Whether the baseline may be as good as the winner, which is the best of many."""
    # The test counts grids, not candidates, as those of one grid are too much alike.
    grids = len({candidate.grid for candidate in benchmark.plan.candidates})
    return is_no_worse(benchmark, method, baseline, winner, comparisons=grids)


def is_no_worse(
    benchmark: Benchmark, method: str, other: Candidate, than: Candidate, *, comparisons: int
) -> bool:
    """A paired one-sided test, with Bonferroni's correction for so many comparisons."""
    found = _differences(benchmark, benchmark.split_sets[method], than, [other], comparisons)
    return bool(_not_worse(benchmark, found))


def _not_worse(benchmark: Benchmark, differences: dict[int, Estimate]) -> set[int]:
    higher = benchmark.plan.metric.higher_is_better
    return {index for index, d in differences.items() if not d.is_worse(higher_is_better=higher)}


def _is_one_test_set(split_set: SplitSet) -> bool:
    return len(split_set) == 1 and not (split_set.ordered or split_set.overlapping)


def _differences(
    benchmark: Benchmark,
    split_set: SplitSet,
    anchor: Candidate,
    others: Sequence[Candidate],
    tails: int,
    shown: Mapping[Candidate, float] | None = None,
) -> dict[int, Estimate]:
    """Each of `others` minus `anchor`, by candidate index.

    Each end of an interval leaves out 1 − confidence divided by `tails`, which is Bonferroni's
    correction. `shown` holds the scores in the table, where the differences must be their gaps.
    """
    plan = benchmark.plan
    found: dict[int, Estimate] = {}
    with (
        contextlib.suppress(NotApplicable),
        benchmark.notices.guard(plan.metrics[plan.metric_name]),
    ):
        own = benchmark.held_out([anchor], split_set, plan.metric_name)
        for batch in benchmark.batches(others, split_set):
            differences = paired_differences(
                benchmark.held_out(batch, split_set, plan.metric_name),
                own,
                tail=(1 - plan.study.confidence) / tails,
                inflation=1.0 if _is_one_test_set(split_set) else inflation_of_folds(plan.metric),
                shown=(np.array([shown[each] for each in batch]), np.array([shown[anchor]]))
                if shown
                else None,
            )
            found |= {each.index: d for each, d in zip(batch, differences, strict=True)}
    return found
