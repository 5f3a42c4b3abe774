"""Means and rates with intervals that count groups, where there are some."""

import math

import numpy as np

from tui_eval.api import Bools, Estimate, Floats, Ints
from tui_eval_builtin.intervals.quantiles import student_quantile
from tui_eval_builtin.intervals.wilson import score_interval


def length(vector: Floats) -> float:
    """The Euclidean norm, by a way in which no square overflows or vanishes."""
    return float(np.hypot.reduce(vector, initial=0))


def clustered_error(influences: Floats, groups: Ints) -> tuple[float, int]:
    """The sandwich standard error of a sum of centred terms, and its degrees of freedom."""
    sums = np.bincount(groups, influences)[np.bincount(groups) > 0].astype(np.float64)
    freedom = len(sums) - 1
    return length(sums) * math.sqrt(len(sums) / freedom) if freedom else math.nan, freedom


def with_t_interval(value: float, error: float, freedom: float, confidence: float) -> Estimate:
    margin = float(student_quantile(confidence, freedom) * error)
    if not math.isfinite(margin):
        return Estimate(value)
    return Estimate(value, value - margin, value + margin)


def mean(values: Floats, groups: Ints | None, confidence: float) -> Estimate:
    value = float(values.mean())
    units = np.arange(len(values)) if groups is None else groups
    return with_t_interval(
        value, *clustered_error((values - value) / len(values), units), confidence
    )


def rate(events: Bools, groups: Ints | None, confidence: float) -> Estimate:
    """With Wilson's interval, on as many independent rows as the groups are worth."""
    if not len(events):
        return Estimate(None)
    share, rows = float(events.mean()), float(len(events))
    if groups is not None:
        error, freedom = clustered_error((events - share) / rows, groups)
        rows = min(rows, share * (1 - share) / error**2) if error > 0 else freedom + 1
    low, high = score_interval(np.array(share), rows, confidence)
    return Estimate(share, float(low), float(high))


def take(groups: Ints | None, rows: Ints | Bools) -> Ints | None:
    return None if groups is None else groups[rows]
