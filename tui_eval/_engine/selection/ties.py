"""Ties: paired tests of each candidate against the best."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

import numpy as np

from tui_eval._core.arrays import Bools
from tui_eval._core.errors import NotApplicable
from tui_eval._core.kinds.evaluator import CROSS_VALIDATION_INFLATION
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.held_out import HeldOut
from tui_eval._engine.selection.select import Selection

_ONE_DEVIATION_EACH_WAY = (0.1587, 0.8413)


def tied_candidates(selection: Selection) -> set[Candidate]:
    """The winner, the best, and those that a paired test cannot tell from the best."""
    benchmark, selector = selection.benchmark, selection.selector
    plan, standings = benchmark.plan, selector.standings(selector.scores)
    assert standings is not None
    best = plan.candidates[standings.best()]
    others = [c for c in plan.candidates if c is not best and np.isfinite(selector.scores[c.index])]
    tied = no_worse_than(benchmark, plan.select_by, best, others, comparisons=len(others))
    return tied | {best, selection.winner}


def no_worse_than(
    benchmark: Benchmark,
    method: str,
    best: Candidate,
    others: Sequence[Candidate],
    *,
    comparisons: int,
) -> set[Candidate]:
    """Paired one-sided t tests, with Bonferroni's correction for so many comparisons."""
    split_set, metric = benchmark.split_sets.get(method), benchmark.plan.metric_name
    tied: set[Candidate] = set()
    if split_set is None or not others:
        return tied
    level = 1 - (1 - benchmark.plan.study.confidence) / comparisons
    with (
        contextlib.suppress(NotApplicable),
        benchmark.notices.guard(benchmark.plan.metrics[metric]),
    ):
        comparison = _Comparison(benchmark.held_out([best], split_set, metric), level)
        for batch in benchmark.batches(others, split_set):
            close = comparison.is_close(benchmark.held_out(batch, split_set, metric))
            tied.update(candidate for candidate, holds in zip(batch, close, strict=True) if holds)
    return tied


class _Comparison:
    def __init__(self, best: HeldOut, level: float) -> None:
        self._best, self._level = best, level
        self._reference = best.row_losses()[0] if best.has_losses else best.resampled_scores()

    def is_close(self, others: HeldOut) -> Bools:
        from scipy.special import stdtrit

        if others.has_losses:
            losses, rows = others.row_losses()
            differences = others.summarise(losses - self._reference, rows)
            gap, error, units = differences.mean, differences.standard_error, differences.units
            rounding = 1e-10 * abs(float(self._reference.mean()))
        else:
            gap = others.scores() - self._best.scores()
            gap = -gap if others.metric.higher_is_better else gap
            # A deviation read from quantiles, as R² on few rows has wild outliers.
            resampled = others.resampled_scores() - self._reference
            error = np.ptp(np.nanquantile(resampled, _ONE_DEVIATION_EACH_WAY, axis=-1), axis=0) / 2
            units, rounding = float(others.split_set.bins.max() + 1), 1e-10
        margin = CROSS_VALIDATION_INFLATION * stdtrit(units - 1, self._level) * error
        close: Bools = ~(gap > margin + rounding)
        return close
