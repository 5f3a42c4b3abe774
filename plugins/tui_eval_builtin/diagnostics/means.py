"""Means and rates with intervals that count groups and weights, where there are some."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tui_eval.api import Bools, Estimate, Floats, Ints, effective_size
from tui_eval_builtin.intervals.quantiles import student_quantile
from tui_eval_builtin.intervals.wilson import score_interval

_Entry = TypeVar("_Entry", bound=np.generic)


def length(vector: Floats) -> float:
    """The Euclidean norm, by a way in which no square overflows or vanishes."""
    return float(np.hypot.reduce(vector, initial=0))


def clustered_error(
    influences: Floats, groups: Ints | None, weights: Floats | None = None
) -> tuple[float, float]:
    """The sandwich standard error of a sum of centred terms, and its degrees of freedom.

    Under weights, which the terms include, it is the jackknife's, on the effective number of units.
    """
    units = np.arange(len(influences)) if groups is None else groups
    sizes = np.bincount(units, weights)
    sums, sizes = np.bincount(units, influences)[sizes > 0].astype(np.float64), sizes[sizes > 0]
    freedom = len(sums) - 1
    if weights is not None and freedom:
        error = length(sums / (1 - sizes / sizes.sum())) * math.sqrt(freedom / len(sums))
        return error, effective_size(sizes) - 1
    return length(sums) * math.sqrt(len(sums) / freedom) if freedom else math.nan, freedom


def with_t_interval(value: float, error: float, freedom: float, confidence: float) -> Estimate:
    margin = float(student_quantile(confidence, freedom) * error)
    if not math.isfinite(margin):
        return Estimate(value)
    return Estimate(value, value - margin, value + margin)


def mean(
    values: Floats, groups: Ints | None, confidence: float, weights: Floats | None = None
) -> Estimate:
    value = float(np.average(values, weights=weights))
    return with_t_interval(value, *_error_of_mean(values - value, groups, weights), confidence)


def rate(
    events: Bools, groups: Ints | None, confidence: float, weights: Floats | None = None
) -> Estimate:
    """With Wilson's interval, on as many independent rows as the groups and weights are worth."""
    if not len(events):
        return Estimate(None)
    share = float(np.average(events, weights=weights))
    rows = float(len(events)) if weights is None else effective_size(weights)
    if groups is not None or weights is not None:
        error, freedom = _error_of_mean(np.subtract(events, share), groups, weights)
        rows = min(rows, share * (1 - share) / error**2) if error > 0 else freedom + 1
    low, high = score_interval(np.array(share), rows, confidence)
    return Estimate(share, float(low), float(high))


def take(by_row: NDArray[_Entry] | None, rows: Ints | Bools) -> NDArray[_Entry] | None:
    return None if by_row is None else by_row[rows]


def _error_of_mean(
    residuals: Floats, groups: Ints | None, weights: Floats | None
) -> tuple[float, float]:
    terms = residuals / len(residuals) if weights is None else residuals * weights / weights.sum()
    return clustered_error(terms, groups, weights)
