"""The spline of one feature, for every ν on hundreds of training parts at once.

Only four B-splines are non-zero at a point, so B′WB + νP has three bands beside its diagonal, and
eliminating it takes a dozen operations a row. Each is done for all parts and all ν together. Every
part gets its own ends, knots and median.

The line or constant that P does not see is taken out of y first and added back to the coefficients.
What is left shrinks as 1/ν, so a large ν loses no digits.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from tui_eval.api import Block, Bools, Family, Floats, Ints, weighted_mean
from tui_eval_builtin.families.all_rows import filled
from tui_eval_builtin.families.linear.algebra.factors import WORST_CONDITION
from tui_eval_builtin.families.linear.algebra.moments import CACHE_CELLS
from tui_eval_builtin.families.linear.bases import bsplines
from tui_eval_builtin.families.linear.bases.bsplines import ORDER, Penalty
from tui_eval_builtin.families.linear.routes.layout import lay_out
from tui_eval_builtin.families.linear.routes.parts import Samples, samples

Shape: TypeAlias = tuple[int, Penalty, list[int], Floats]
"""A basis and a penalty, with the places and the ν of the candidates that have them."""


def predict_curves(grid: Sequence[Family], shapes: list[Shape], block: Block) -> Iterator[Floats]:
    widest = max(basis for basis, *_ in shapes)
    most = max(1, 2 * CACHE_CELLS // max(len(grid) * widest, ORDER * len(block.y)))
    start = 0
    while start < len(block):
        parts = samples(block, start, most)
        yield from _predict(grid, shapes, block, parts, widest)
        start += len(parts)


def _predict(
    grid: Sequence[Family], shapes: list[Shape], block: Block, parts: Samples, widest: int
) -> Iterator[Floats]:
    x = block.x[:, 0]
    low, fill, high = (values[:, None] for values in parts.summary(x))
    positions = bsplines.positions(filled(x, fill), low, high)
    sound = (high > low)[:, 0]
    widths = np.where(sound, (high - low)[:, 0], 1)
    weights = parts.counts if block.weights is None else parts.counts * block.weights
    coefficients = []
    for basis, penalty, _, nus in shapes:
        strengths = bsplines.strength(nus[:, None], widths, basis, penalty)
        with np.errstate(all="ignore"):  # A singular system is reported by `solved`.
            solution, solved = _fit(basis, penalty, strengths, positions, block.y, weights)
        coefficients.append(np.where(solved[:, None, None], solution.T, 0).copy())
        sound &= solved

    def predict(some: slice, rows: Ints | slice, out: Floats) -> None:
        at = bsplines.positions(filled(x[rows], fill[some]), low[some], high[some])
        for (basis, _, places, _), solution in zip(shapes, coefficients, strict=True):
            out[:, places] = solution[some] @ bsplines.design(at, basis).mT

    return lay_out(grid, block, parts.splits, predict, widest, sound)


def _fit(
    basis: int, penalty: Penalty, strengths: Floats, positions: Floats, y: Floats, counts: Floats
) -> tuple[Floats, Bools]:
    """(basis, ν, parts) coefficients, and which parts to trust."""
    mean, centre = weighted_mean(y, counts), weighted_mean(positions, counts)
    offsets, residuals = positions - centre[:, None], y - mean[:, None]
    trend = np.tile(mean, (basis, 1))
    if penalty == "second":
        slope = weighted_mean(offsets * residuals, counts) / weighted_mean(offsets**2, counts)
        residuals -= slope[:, None] * offsets
        trend += slope * (bsplines.identity(basis)[:, None] - centre)

    sides = [residuals, np.ones_like(residuals)] if penalty == "weights" else [residuals]
    data, right = _banded_sums(basis, positions, counts, sides)
    matrix = bsplines.roughness(basis, penalty)
    rough = np.array([np.r_[np.diag(matrix, band), np.zeros(band)] for band in range(ORDER)]).T
    bands = rough[..., None, None] * strengths
    # Below this a pivot is rounding error, either of the data or of the penalty.
    least = data[:, 0].max(axis=0) / (100 * WORST_CONDITION) + 1e-12 * bands[0, 0]
    bands += data[:, :, None]
    solution = _solve(bands, right[:, :, None].repeat(len(strengths), axis=2))
    coefficients = solution[:, 0]
    if penalty == "weights":
        # A free intercept b: the B-splines sum to 1, and at the optimum their weights sum to 0.
        intercept = coefficients.sum(axis=0) / solution[:, 1].sum(axis=0)
        coefficients += intercept * (1 - solution[:, 1])
    coefficients += trend[:, None]
    return coefficients, np.all(bands[:, 0].min(axis=0) > least, axis=0)


def _banded_sums(
    basis: int, positions: Floats, counts: Floats, sides: list[Floats]
) -> tuple[Floats, Floats]:
    """B′WB as (basis, band, parts), and B′W times each side as (basis, side, parts)."""
    first, values = bsplines.local_values(positions, basis)
    parts, intervals = len(counts), basis - ORDER + 1
    cell = (first * parts + np.arange(parts)[:, None]).ravel()
    sums = np.zeros((basis, ORDER + len(sides), parts))
    for offset, weighted in enumerate(values * counts):
        for slot, other in [*enumerate(values[offset:]), *enumerate(sides, start=ORDER)]:
            totals = np.bincount(cell, (weighted * other).ravel(), intervals * parts)
            sums[offset : offset + intervals, slot] += totals.reshape(intervals, parts)
    return sums[:, :ORDER], sums[:, ORDER:]


def _solve(bands: Floats, right: Floats) -> Floats:
    """Gaussian elimination in place. bands[j, k] is entry (j, j + k), and ends with the pivots."""
    size = len(bands)
    for row in range(size):
        for below in range(1, min(ORDER, size - row)):
            factor = bands[row, below] / bands[row, 0]
            bands[row + below, : ORDER - below] -= factor * bands[row, below:]
            right[row + below] -= factor * right[row]
    for row in reversed(range(size)):
        for below in range(1, min(ORDER, size - row)):
            right[row] -= bands[row, below] * right[row + below]
        right[row] /= bands[row, 0]
    return right
