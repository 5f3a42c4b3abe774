"""Partial least squares."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from tui_eval.api import Block, Bools, DataShape, Floats, Ints, Rows, Traits, option
from tui_eval_builtin.families.linear.algebra.factors import ALIASED
from tui_eval_builtin.families.linear.algebra.hyperplanes import Hyperplanes
from tui_eval_builtin.families.linear.algebra.moments import (
    Moments,
    moments_of,
    scaling_of,
    target_mean,
)
from tui_eval_builtin.families.linear.routes.shared_sums import predict_from_sums
from tui_eval_builtin.shared_fits import GridFamily

_EXHAUSTED = 1e-13
"""With this share of Z′Wy left, the fit is least squares and no component remains."""


@dataclass(frozen=True, kw_only=True)
class Pls(GridFamily):
    """Partial least squares: regression on a few mixtures of the columns.

    Each component is the combination of the standardised columns that covaries most with what the
    earlier ones left of the target. Use it for many strongly correlated columns, such as spectra.
    With every component it is least squares. Criteria count only size + 1 parameters, and so
    flatter it.

    Source: Wold, Sjöström and Eriksson (2001), PLS-regression: a basic tool of chemometrics.

    French: régression PLS, moindres carrés partiels.
    """

    size: int = option(2, minimum=1, maximum=1000, simpler="lower", help="Components")

    def traits(self) -> Traits:
        return Traits(tasks=("regression",), weights=True, coefficients=True)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        return f"size=1..{max(1, min(data.columns, data.rows // 2, 25))}"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> Hyperplanes:
        if len(rows) > rows.x.shape[1]:
            moments, scaling, mean = moments_of(rows)
            slopes, used = _path(lambda v: v @ moments.gram, moments.cross[None], _sizes(grid))
        else:
            # The Gram matrix would be larger than the data.
            scaling, mean = scaling_of(rows), target_mean(rows)
            z, weights = scaling.apply(rows.x), rows.weights
            cross = (weights * (rows.y - mean)) @ z
            slopes, used = _path(lambda v: (v @ z.T * weights) @ z, cross[None], _sizes(grid))
        return Hyperplanes(scaling, mean, slopes[0], 1 + used[0])

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: Block) -> Iterator[Floats]:
        return predict_from_sums(grid, block, partial(_solve, _sizes(grid)))


def _sizes(grid: Sequence[Pls]) -> Ints:
    return np.array([candidate.size for candidate in grid])


def _solve(sizes: Ints, moments: Moments) -> tuple[Floats, Bools]:
    slopes, _ = _path(lambda v: v @ moments.gram, moments.cross, sizes)
    return slopes, np.ones(len(slopes), dtype=bool)


def _path(
    times_gram: Callable[[Floats], Floats], cross: Floats, sizes: Ints
) -> tuple[Floats, Ints]:
    """(parts, sizes, columns) slopes and (parts, sizes) counts of components, from Z′WZ and Z′Wy.

    This is the kernel algorithm of Dayal and MacGregor (1997), in which only Z′Wy is deflated.
    Each direction r is scaled so that its component Zr has length 1.
    """
    parts, width = cross.shape
    most = min(sizes.max(), width)
    directions, loadings = np.zeros((2, parts, most, width))
    effects = np.zeros((parts, most, 1))
    unit = np.abs(cross).max(axis=1)[:, None, None]
    left = cross[:, None] / np.where(unit > 0, unit, 1)
    longest = np.zeros_like(unit)
    for k in range(most):
        length = np.linalg.norm(left, axis=2, keepdims=True)
        direction = left / np.where(length > _EXHAUSTED, length, np.inf)
        for _ in range(2):  # The second pass removes what rounding left of earlier components.
            direction -= (direction @ loadings[:, :k].mT) @ directions[:, :k]
        loading = times_gram(direction)
        square = direction @ loading.mT
        longest = np.maximum(longest, square)
        norm = np.sqrt(np.where(square > ALIASED**2 * longest, square, np.inf))
        directions[:, k, None], loadings[:, k, None] = direction / norm, loading / norm
        effects[:, k, None] = directions[:, k, None] @ left.mT
        left -= effects[:, k, None] * loadings[:, k, None]
    last = np.minimum(sizes, most) - 1
    slopes = np.cumsum(directions * effects * unit, axis=1)
    return slopes[:, last], directions.any(axis=2).cumsum(axis=1)[:, last]
