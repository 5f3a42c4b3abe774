"""The columns of an additive spline, arranged so that its penalty is diagonal."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tui_eval.api import Bools, Floats, Rows, saved_as
from tui_eval_builtin.families.linear.algebra.factors import Axes
from tui_eval_builtin.families.linear.bases import bsplines
from tui_eval_builtin.families.linear.bases.bsplines import DERIVATIVE, Penalty

MOST_COEFFICIENTS = 4_000


@saved_as("spline-terms")
@dataclass(frozen=True, eq=False)
class SplineTerms:
    """The constant, the other free terms, the shrunk levels, then each feature's B-splines."""

    basis: int
    penalty: Penalty
    low: Floats
    high: Floats
    curved: Bools
    """The numeric columns that vary."""
    shrunk: Bools
    """The levels, where the penalty is on the weights or the features are scaled."""
    free: Axes
    """The unpenalised columns: levels, and slopes too under the second derivative."""
    scaled: bool = False
    """Whether roughness is measured as if each feature ran from 0 to 1."""

    @classmethod
    def of(cls, basis: int, penalty: Penalty, scaled: bool, rows: Rows) -> SplineTerms:
        low, high = rows.x.min(axis=0), rows.x.max(axis=0)
        is_level = rows.columns.is_level
        curved = (high > low) & ~is_level
        if (count := basis * curved.sum() + is_level.sum()) > MOST_COEFFICIENTS:
            raise ValueError(
                f"this spline has {count:,} coefficients, and the limit is {MOST_COEFFICIENTS:,}; "
                "lower basis or choose fewer --features"
            )
        shrunk = is_level & (scaled or penalty == "weights")
        free = Axes.of(rows, np.where(is_level, ~shrunk, penalty == "second"))
        return cls(basis, penalty, low, high, curved, shrunk, free, scaled)

    def penalties(self, nu: Floats | float) -> Floats:
        """The diagonal of ν·P, along a last axis for each ν."""
        nus, shape = np.asarray(nu)[..., np.newaxis], np.shape(nu)
        widths = np.where(self.scaled, 1.0, self.high - self.low)[self.curved]
        strengths = bsplines.strength(nus, widths, self.basis, self.penalty)
        curves = strengths[..., np.newaxis] * _rotation(self.basis, self.penalty)[0]
        levels = bsplines.strength(nus, np.ones(self.shrunk.sum()), self.basis, self.penalty)
        free = np.zeros((*shape, 1 + len(self.free.values)))
        return np.concatenate([free, levels, curves.reshape(*shape, -1)], axis=-1)

    def expand(self, x: Floats) -> Floats:
        straight = self.free.scaling.apply(x.clip(self.low, self.high)) @ self.free.whitening
        positions = bsplines.positions(x, self.low, self.high)[:, self.curved]
        rotation = _rotation(self.basis, self.penalty)[1]
        curves = bsplines.design(positions.ravel(), self.basis) @ rotation
        curves = curves.reshape(len(x), positions.shape[1] * rotation.shape[1])
        return np.hstack([np.ones((len(x), 1)), straight, x[:, self.shrunk], curves])


@lru_cache(maxsize=32)
def _rotation(basis: int, penalty: Penalty) -> tuple[Floats, Floats]:
    """The penalty's eigenvalues and eigenvectors, less the constant and what it leaves free."""
    matrix = bsplines.roughness(basis, penalty)
    # The intercept is free, so ‖w‖² charges nothing for the mean of w.
    values, vectors = np.linalg.eigh(matrix - matrix.mean())
    free = max(DERIVATIVE[penalty], 1)
    return values[free:], vectors[:, free:]
