"""Intervals around a forecast, from its backtests' errors by step ahead and by each row's scale."""

import numpy as np

from tui_eval._core.scores.prediction_intervals import PredictionIntervals
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.support.arrays import Floats
from tui_eval._questions.forecast.rows import targets_of

_SLOWEST_GROWTH, _FASTEST_GROWTH = 0.05, 1.0
_MOST_RATIOS = 10_000


def intervals_by_step(held_out: Predictions, horizon: int) -> PredictionIntervals:
    """The spread is a power of the step, as a few origins cannot tell each step's own.

    A random walk has the power ½, and a wrong trend 1. The steps stand where other intervals have
    the predictions.
    """
    assert held_out.info is not None and held_out.info.scales is not None
    steps = targets_of(held_out.info).steps
    sizes = np.abs(held_out.truth - held_out.values) / held_out.info.scales
    counts, totals = np.bincount(steps), np.bincount(steps, sizes)
    seen, power = np.flatnonzero(totals), _SLOWEST_GROWTH
    if len(seen) > 1:
        slope = np.polyfit(np.log(seen), np.log(totals[seen] / counts[seen]), 1)[0]
        power = float(np.clip(slope, _SLOWEST_GROWTH, _FASTEST_GROWTH))
    ratios, every = np.sort(sizes / steps**power), np.arange(1.0, horizon + 1)
    return PredictionIntervals(
        centres=every,
        spreads=every**power,
        ratios=ratios[:: -len(ratios) // _MOST_RATIOS][::-1].copy(),
        rows=len(ratios),
    )


def ends_by_step(
    intervals: PredictionIntervals, predicted: Predictions, coverage: float
) -> tuple[Floats, Floats]:
    assert predicted.info is not None and predicted.info.scales is not None
    steps = targets_of(predicted.info).steps.astype(np.float64)
    margins = (intervals.around(steps, coverage)[1] - steps) * predicted.info.scales
    return predicted.values - margins, predicted.values + margins
