"""The resampling results that an evaluator is given, and the estimates that it returns."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import NormalDist

import numpy as np

from tui_eval._core.kinds.evaluator import Estimates, Evidence, Part
from tui_eval._core.kinds.interval import Bounds, Interval, Spread
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.scores.estimate import Estimate, finite
from tui_eval._core.scores.losses import LossSummary
from tui_eval._core.support.arrays import Floats, read_only
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.notices import Notices
from tui_eval._engine.scoring.held_out import HeldOut, Pooled, mean_of_defined
from tui_eval._engine.scoring.next_period import next_period_bounds
from tui_eval._engine.scoring.unseen_losses import with_unseen_losses
from tui_eval._engine.scoring.unseen_mistakes import unseen_margins
from tui_eval._host.configured import Configured


def _unknown() -> Floats:
    raise NotApplicable("there is no fit on all rows to compare with")


@dataclass(eq=False, kw_only=True)
class ResampleResult(Evidence):
    metric: Metric
    confidence: float
    classes: int
    complete: bool
    held_out: HeldOut | None
    interval: Configured[Interval]
    notices: Notices
    training_scores: Callable[[], Floats] = _unknown
    no_information_losses: Callable[[], Floats] = _unknown
    tallies: Callable[[], Floats] = _unknown
    gives_intervals: bool = True
    for_next_period: bool = False
    """In time order, the interval is widened to hold the score of the next period."""
    interval_note: str | None = field(default=None, init=False)
    _inflation: float | None = field(default=None, init=False)

    def held_out_scores(self) -> Floats:
        return self._scores.copy()

    def split_scores(self, part: Part = "held-out") -> Floats:
        return self._resampled.split_scores(part)

    def warn(self, code: str, message: str) -> None:
        self.notices.warn(code, message)

    def bounds(self, *, inflation: float = 1.0, around: Floats | None = None) -> Bounds:
        self._inflation = max(inflation, self._inflation or 0.0)
        scores = self._scores if around is None else around
        if self.complete and self.gives_intervals:
            try:
                with self.notices.guard(self.interval):
                    one, other = self.interval.instance.bounds(self._spread(scores, inflation))
                return self._with_next_period(
                    np.minimum(one, other), np.maximum(one, other), scores
                )
            except NotApplicable as reason:
                self.interval_note = f"no {self.interval.name} interval: {reason}"
        return np.full_like(scores, np.nan), np.full_like(scores, np.nan)

    def finish(self, estimates: Estimates, candidates: int) -> list[Estimate]:
        """Plain numbers, with each interval inside the metric's range."""
        values = np.asarray(estimates.values, dtype=np.float64)
        bounds = np.full((2, candidates), np.nan)
        if estimates.bounds is not None:
            bounds = np.clip(estimates.bounds, *self.metric.limits(self.classes))
        if values.shape != (candidates,) or bounds.shape != (2, candidates):
            raise ValueError(f"an estimate needs one value per candidate, not {values.shape}")
        # The notes explain the held-out scores, so they apply only if the evaluator used those.
        is_explained = self.complete and self.gives_intervals and "_scores" in vars(self)
        notes = (self._resampled.notes() if is_explained else None) or [""] * candidates
        return [
            Estimate(
                value,
                finite(low),
                finite(high),
                self.interval_note or note or None,
                self._inflation,
            )
            if math.isfinite(value)
            else Estimate(None, note="undefined on these rows" if self.complete else None)
            for value, low, high, note in zip(values.tolist(), *bounds.tolist(), notes, strict=True)
        ]

    def _with_next_period(self, low: Floats, high: Floats, scores: Floats) -> Bounds:
        held_out = self._resampled
        periods = held_out.split_set.periods if self.for_next_period else None
        if periods is None or not isinstance(held_out, Pooled):
            return low, high
        below, above = next_period_bounds(held_out, periods, scores, self.confidence)
        return np.fmin(low, below), np.fmax(high, above)

    def _spread(self, scores: Floats, inflation: float) -> Spread:
        def resampled_scores() -> Floats:
            own = self._resampled.resampled_scores()
            return own + (scores - mean_of_defined(own))[:, np.newaxis]

        def with_unseen(bounds: Bounds) -> Bounds:
            z = inflation * NormalDist().inv_cdf((1 - self.confidence) / 2)
            if not self.classes:
                return with_unseen_losses(self._resampled, bounds, z**2)
            below, above = unseen_margins(self._resampled, scores, z**2)
            ends = np.array([*bounds, scores - below, scores + above])
            return ends.min(axis=0), ends.max(axis=0)

        return Spread(
            metric=self.metric,
            confidence=self.confidence,
            scores=read_only(scores),
            inflation=inflation,
            losses=lambda: self._losses.moved_to(self.metric.to_loss(scores)),
            resampled_scores=resampled_scores,
            split_scores=self.split_scores,
            standard_errors=self._resampled.standard_errors,
            units=self._resampled.unit_count,
            test_to_train=self._resampled.split_set.test_to_train,
            with_unseen=with_unseen,
        )

    @property
    def _resampled(self) -> HeldOut:
        if self.held_out is None:
            raise NotApplicable("no rows were held out")
        return self.held_out

    @cached_property
    def _scores(self) -> Floats:
        return self._resampled.scores()

    @cached_property
    def _losses(self) -> LossSummary:
        return self._resampled.summarise(*self._resampled.row_losses())
