"""Sampling weights: their scale, and what they leave of a sample's size."""

from __future__ import annotations

import numpy as np

from tui_eval._core.support.arrays import Floats, Ints

_BITS = 32


def scaled_weights(weights: Floats) -> Floats | None:
    """Positive weights scaled to a mean of 1, or `None` where they are all equal.

    Their last bits are dropped, as those would differ with the scale that they came in.
    """
    relative = weights / weights.max()
    mantissas, exponents = np.frexp(relative / relative.mean())
    scaled: Floats = np.ldexp(np.round(np.ldexp(mantissas, _BITS)), exponents - _BITS)
    return scaled if np.ptp(scaled) else None


def effective_size(weights: Floats | Ints) -> float:
    """How many equal rows would give as precise a mean: (Σw)²/Σw², after Kish (1965)."""
    return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0.0


def weighted_quantiles(
    values: Floats, shares: Floats | list[float], weights: Floats | None
) -> Floats:
    """The lowest values with these shares of the weight at or below them. Unweighted, NumPy's."""
    if weights is None:
        return np.asarray(np.quantile(values, shares))
    return np.asarray(np.quantile(values, shares, weights=weights, method="inverted_cdf"))


def weight_below(values: Floats, thresholds: Floats, weights: Floats) -> Floats:
    """The weight of the values that lie below each threshold."""
    order = values.argsort()
    return np.append(0.0, weights[order].cumsum())[values[order].searchsorted(thresholds)]
