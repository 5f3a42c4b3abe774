"""A prediction interval for the score of the next period, from the scores of past ones.

In time order the error differs from one period to the next by more than its rows explain, so an
interval for the mean error misses the next period's. docs/methods.md gives the formula.
"""

from __future__ import annotations

import numpy as np

from tui_eval._core.kinds.interval import Bounds
from tui_eval._core.splitting.resamplings import rows_by
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._engine.resampling.split_set import FEWEST_PERIODS
from tui_eval._engine.scoring.held_out import Pooled, mean_of_defined

_OFFSET = 0.1
"""As a share of the mean loss. Without it, one period with almost no loss stretches both ends."""


def period_scores(held_out: Pooled, periods: Ints) -> Floats:
    """(candidates, periods), with NaN where undefined."""
    parts = (held_out.predictions.on_rows(rows) for rows in rows_by(periods) if len(rows))
    return np.stack([held_out.metric.scores(part) for part in parts], axis=-1)


def next_period_bounds(
    periods: Floats, shift: Floats, limits: tuple[float, float], confidence: float
) -> Bounds:
    """From (candidates, periods) scores, each moved by its candidate's `shift`.

    NaN where too few periods have a score.
    """
    lowest, highest = limits
    scores = np.clip(periods + shift[:, np.newaxis], lowest, highest)
    if np.isfinite(highest - lowest):
        # The angular scale steadies the variance of a rate, and is finite at both limits.
        angles = np.arcsin(np.sqrt((scores - lowest) / (highest - lowest)))
        ends = np.sin(_student(angles, confidence).clip(0, np.pi / 2)) ** 2
        low, high = lowest + (highest - lowest) * ends
    elif np.isfinite(lowest):
        low, high = lowest + _on_logs(scores - lowest, confidence)
    elif np.isfinite(highest):
        high, low = highest - _on_logs(highest - scores, confidence)
    else:
        low, high = _student(scores, confidence)
    return low, high


def _on_logs(losses: Floats, confidence: float) -> Floats:
    mean = mean_of_defined(losses)
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        logs = np.log(losses / mean[:, np.newaxis] + _OFFSET)
        return np.asarray(mean * (np.exp(_student(logs, confidence)) - _OFFSET))


def _student(values: Floats, confidence: float) -> Floats:
    """(2, candidates): the ends of Student's interval for one more value."""
    from scipy.special import stdtrit

    count = np.count_nonzero(~np.isnan(values), axis=-1).astype(np.float64)
    count[count < FEWEST_PERIODS] = np.nan
    centre = mean_of_defined(values)
    variance = mean_of_defined((values - centre[:, np.newaxis]) ** 2) * count / (count - 1)
    margin = stdtrit(count - 1, (1 + confidence) / 2) * np.sqrt(variance * (1 + 1 / count))
    return np.array([centre - margin, centre + margin])
