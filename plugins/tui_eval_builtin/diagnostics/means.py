"""Means and rates with intervals that count groups, where there are some."""

import math

import numpy as np

from tui_eval.api import Bools, Estimate, Floats, Ints
from tui_eval_builtin.intervals.quantiles import student_quantile
from tui_eval_builtin.intervals.wilson import score_interval


def clustered_variance(influences: Floats, groups: Ints) -> tuple[float, int]:
    """The sandwich variance of a sum of centred terms, and its degrees of freedom."""
    sums = np.bincount(groups, influences)[np.bincount(groups) > 0]
    freedom = len(sums) - 1
    return float(sums @ sums) * len(sums) / freedom if freedom else math.nan, freedom


def with_t_interval(value: float, variance: float, freedom: float, confidence: float) -> Estimate:
    margin = float(student_quantile(confidence, freedom) * np.sqrt(variance))
    if not math.isfinite(margin):
        return Estimate(value)
    return Estimate(value, value - margin, value + margin)


def mean(values: Floats, groups: Ints | None, confidence: float) -> Estimate:
    value = float(values.mean())
    units = np.arange(len(values)) if groups is None else groups
    variance, freedom = clustered_variance((values - value) / len(values), units)
    return with_t_interval(value, variance, freedom, confidence)


def rate(events: Bools, groups: Ints | None, confidence: float) -> Estimate:
    """With Wilson's interval, on as many independent rows as the groups are worth."""
    if not len(events):
        return Estimate(None)
    share, rows = float(events.mean()), float(len(events))
    if groups is not None:
        variance, freedom = clustered_variance((events - share) / rows, groups)
        rows = min(rows, share * (1 - share) / variance) if variance > 0 else freedom + 1
    low, high = score_interval(np.array(share), rows, confidence)
    return Estimate(share, float(low), float(high))


def take(groups: Ints | None, rows: Ints | Bools) -> Ints | None:
    return None if groups is None else groups[rows]
