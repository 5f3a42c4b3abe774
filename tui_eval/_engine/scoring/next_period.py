"""A prediction interval for the score of the next period, from the scores of past ones.

In time order the error differs from one period to the next by more than its rows explain, so an
interval for the mean error misses the next period's. docs/reference/methods.md gives the formula,
and benchmarks/next_period.py measures it on real tables.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tui_eval._core.kinds.interval import Bounds
from tui_eval._core.splitting.resamplings import rows_by
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._engine.scoring.held_out import Pooled, mean_of_defined

_DRIFT_OF_ERRORS, _DRIFT_OF_CLASSES = 0.3, 0.2
"""How far real tables' periods usually differ, as the deviation of a logarithm: of the size of
numeric errors, and of a classifier's shortfall from a perfect score.
"""
_PRIOR_PERIODS = 4
"""The degrees of freedom that the usual drift counts for. A few periods may be alike by chance."""
_OFFSET = 0.1
"""As a share of the mean loss. Without it, one period with almost no loss stretches both ends."""

_Scale = Callable[[Floats], Floats]


def next_period_bounds(
    held_out: Pooled, periods: Ints, around: Floats, confidence: float
) -> Bounds:
    """For each candidate, with its scores moved as its own is to `around`. NaN if it has none."""
    from scipy.special import stdtrit

    metric, predictions, own = held_out.metric, held_out.predictions, held_out.scores()
    limits = metric.limits(predictions.classes)
    worse = -1 if metric.higher_is_better else 1
    parts = rows_by(periods)
    past = held_out.scores_of(parts).T
    past[~np.isfinite(past)] = np.nan
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        scaled, unscaled = _scales(limits, mean_of_defined(past.T))
        values = scaled(past) + (scaled(around) - scaled(own))
        count = np.count_nonzero(~np.isnan(values), axis=0)
        mean = mean_of_defined(values.T)
        drift = mean_of_defined((scaled(past) - scaled(_if_easier(held_out, parts, past))).T)
        noise = scaled(own + worse * held_out.standard_errors()) - scaled(own)
        prior = np.nan_to_num(np.fmax(drift**2, count * noise**2))
        freedom = count - 1 + _PRIOR_PERIODS
        variance = (np.nansum((values - mean) ** 2, axis=0) + _PRIOR_PERIODS * prior) / freedom
        margin = stdtrit(freedom, (1 + confidence) / 2) * np.sqrt(variance * (1 + 1 / count))
        # A bad last period is often the start of worse ones.
        start = mean + worse * np.fmax(worse * (values[-1] - mean), 0)
        ends = unscaled(np.array([mean - worse * margin, start + worse * margin]))
    return ends.min(axis=0), ends.max(axis=0)


def _if_easier(held_out: Pooled, parts: Sequence[Ints], scores: Floats) -> Floats:
    """The (periods, candidates) scores, had each period been easier by the usual drift."""
    predictions, metric = held_out.predictions, held_out.metric
    if predictions.classes:
        best = metric.limits(predictions.classes)[metric.higher_is_better]
        return np.asarray(best + (scores - best) * math.exp(-_DRIFT_OF_CLASSES))
    errors = (predictions.values - predictions.truth) * math.exp(-_DRIFT_OF_ERRORS)
    easier = replace(predictions, values=predictions.truth + errors)
    return replace(held_out, predictions=easier).scores_of(parts).T


def _scales(limits: tuple[float, float], typical: Floats) -> tuple[_Scale, _Scale]:
    """To a rising scale on which periods' scores are about Gaussian, and back."""
    lowest, highest = limits
    if math.isfinite(span := highest - lowest):
        # The angular scale steadies the variance of a rate, and is finite at both limits.
        return (
            lambda scores: np.arcsin(np.sqrt(np.clip((scores - lowest) / span, 0, 1))),
            lambda angles: lowest + span * np.sin(angles.clip(0, np.pi / 2)) ** 2,
        )
    if math.isinf(lowest) and math.isinf(highest):
        return np.asarray, np.asarray
    limit, sign = (lowest, 1) if math.isfinite(lowest) else (highest, -1)
    return (
        lambda scores: sign * np.log((scores - limit) / (typical - limit) + _OFFSET),
        lambda logs: limit + (typical - limit) * (np.exp(sign * logs) - _OFFSET),
    )
