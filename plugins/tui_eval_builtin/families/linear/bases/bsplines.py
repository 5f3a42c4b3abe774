"""Clamped cubic B-splines on even knots over [0, 1], and their roughness."""

from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np

from tui_eval.api import Floats, Ints
from tui_eval_builtin.magnitudes import in_ordinary_units

Penalty: TypeAlias = Literal["second", "first", "weights"]
DERIVATIVE: dict[Penalty, int] = {"second": 2, "first": 1, "weights": 0}
ORDER = 4
"""How many cubic B-splines are non-zero at a point."""
_LEAST_PENALTY = 1e-9


def positions(x: Floats, low: Floats, high: Floats) -> Floats:
    """Where values lie between the ends, from 0 to 1. Clipping makes a fit constant beyond them."""
    return np.clip((x - low) / np.where(high > low, high - low, np.inf), 0, 1)


def local_values(position: Floats, basis: int) -> tuple[Ints, Floats]:
    """The first B-spline that is non-zero at each position, and (4, ...) the values from it on."""
    stretched = position * (basis - 3)
    first = np.minimum(stretched.astype(np.intp), basis - ORDER)
    within = stretched - first
    values, *lower = (table.take(first, axis=1) for table in _pieces(basis)[::-1])
    for coefficient in lower:
        values *= within
        values += coefficient
    return first, values


def design(position: Floats, basis: int) -> Floats:
    """(..., basis): every B-spline at each position."""
    first, values = local_values(position.ravel(), basis)
    first = first + basis * np.arange(len(first))
    matrix = np.zeros(len(first) * basis)
    for offset, value in enumerate(values):
        matrix[first + offset] = value
    return matrix.reshape(*position.shape, basis)


@lru_cache(maxsize=32)
def roughness(basis: int, penalty: Penalty) -> Floats:
    """P such that the penalty of the spline with coefficients w, over [0, 1], is w′Pw."""
    derivative = DERIVATIVE[penalty]
    if not derivative:
        return np.eye(basis)
    slopes = np.polynomial.polynomial.polyder(_pieces(basis), derivative)
    powers = np.arange(len(slopes))
    integrals = 1 / (powers[:, None] + powers + 1)
    matrix = np.zeros((basis, basis))
    for first, piece in enumerate(slopes.T):
        matrix[first : first + ORDER, first : first + ORDER] += piece @ integrals @ piece.T
    return np.asarray(matrix * (basis - 3) ** (2 * derivative - 1))


def identity(basis: int) -> Floats:
    """The coefficients of f(t) = t: the means of three knots in a row."""
    knots = np.clip(np.arange(-2, basis) / (basis - 3), 0, 1)
    return np.asarray((knots[:-2] + knots[1:-1] + knots[2:]) / 3)


def strength(nu: Floats | float, width: Floats, basis: int, penalty: Penalty) -> Floats:
    """The weight of `roughness` that gives ν·P in the units of a feature of this range.

    It never falls to where rounding error would decide the curve between the rows. So ν = 0 gives
    the smoothest of the least-squares fits.
    """
    derivative = DERIVATIVE[penalty]
    units = (
        in_ordinary_units(width) ** (1.0 - 2 * derivative) if derivative else np.ones_like(width)
    )
    return np.maximum(nu * units, _LEAST_PENALTY / float(roughness(basis, penalty)[0, 0]))


@lru_cache(maxsize=32)
def _pieces(basis: int) -> Floats:
    """(power, spline, interval): each interval's four cubics, in a variable from 0 to 1.

    They follow from the recurrence of Cox and de Boor, applied to coefficients.
    """
    intervals = np.arange(basis - 3)
    pieces = np.zeros((ORDER, ORDER, len(intervals)))
    pieces[0, 0] = 1
    for degree in range(1, ORDER):
        lower, pieces = pieces, np.zeros_like(pieces)
        for spline in range(degree):
            start = np.maximum(spline + 1 - degree, -intervals)
            end = np.minimum(spline + 1, len(intervals) - intervals)
            share = lower[:, spline] / (end - start)
            times_variable = np.roll(share, 1, axis=0)
            pieces[:, spline] += end * share - times_variable
            pieces[:, spline + 1] += times_variable - start * share
    return pieces
