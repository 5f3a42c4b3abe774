from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bounds, Floats, Interval, Spread
from tui_eval_builtin.intervals.wilson import score_interval

_ROUNDING = 1e-9


@dataclass(frozen=True, kw_only=True)
class Percentile(Interval):
    """Percentiles of the score over resampled rows

    Resamples the held-out predictions, scores each resample, and keeps the middle 95% (or the
    confidence asked for). Under cross-validation both ends then move 1.2 times as far from the
    estimate. It is the default for metrics with no loss for each row, such as R² and F1.

    Resampling cannot show mistakes that were never seen. So for classes the interval also covers
    what the counts of each class's hits and mistakes allow: a precision of 3 in 3 reaches down to
    44%. Where a score from 0 to 1 has an end at either, it covers Wilson's on all rows or groups.
    For a number whose errors have a heavy tail, it allows for a few more large ones.

    Source: Efron and Tibshirani (1993), An Introduction to the Bootstrap, chapter 13.

    French: intervalle des percentiles bootstrap.
    """

    uses_inflation = True

    def bounds(self, spread: Spread) -> Bounds:
        resampled = spread.resampled_scores()
        tail = (1 - spread.confidence) / 2
        undefined = np.isnan(resampled)
        scored = ~undefined.all(axis=-1)
        # nanquantile loops over candidates, so it is kept for when it is needed.
        quantile = np.nanquantile if undefined[scored].any() else np.quantile
        ends = np.full((2, len(resampled)), np.nan)
        if scored.any():
            ends[:, scored] = quantile(resampled[scored], [tail, 1 - tail], axis=-1)
        low, high = spread.scores + spread.inflation * (ends - spread.scores)
        if (spread.metric.lowest, spread.metric.highest) == (0, 1):
            low, high = _widened_at_the_limits(low, high, spread)
        return spread.with_unseen((low, high))


def _widened_at_the_limits(low: Floats, high: Floats, spread: Spread) -> Bounds:
    rows = spread.units() / spread.inflation**2
    as_rate_low, as_rate_high = score_interval(spread.scores.clip(0, 1), rows, spread.confidence)
    return (
        np.where(high > 1 - _ROUNDING, np.minimum(low, as_rate_low), low),
        np.where(low < _ROUNDING, np.maximum(high, as_rate_high), high),
    )
