"""Additive splines for many ν from one pass over the rows.

With X the design and D its diagonal penalty, w = (X′WX + νD)⁻¹X′Wy. Scaled to a unit diagonal, that
matrix stays well conditioned however large ν is and however much the features' ranges differ. A
tiny ν can leave it nearly singular, and then w comes from the SVD of √W·X stacked on √(νD).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_eval.api import Facts, Floats, GridModel, Rows
from tui_eval_builtin.families.linear.bsplines import Penalty
from tui_eval_builtin.families.linear.factors import WORST_CONDITION, triangle
from tui_eval_builtin.families.linear.moments import row_chunks, target_mean
from tui_eval_builtin.families.linear.spline_terms import SplineTerms

_NEGLIGIBLE_LENGTH = 1e-10


@dataclass(frozen=True, eq=False)
class Splines(GridModel):
    terms: SplineTerms
    coefficients: Floats
    dof: Floats

    def predict(self, x: Floats) -> Floats:
        predicted = np.empty((len(self.dof), len(x)))
        for chunk in row_chunks(len(x), self.coefficients.shape[1]):
            predicted[:, chunk] = self.coefficients @ self.terms.expand(x[chunk]).T
        return predicted

    def facts(self, candidate: int) -> Facts:
        return Facts(dof=float(self.dof[candidate]))


class SplineSystem:
    """The equations of one basis and penalty on one training part."""

    def __init__(self, basis: int, penalty: Penalty, rows: Rows) -> None:
        self._rows = rows
        self._mean = target_mean(rows)
        self._terms = SplineTerms.of(basis, penalty, rows)
        self._penalties = self._terms.penalties
        self._sums = np.asarray(sum(piece.T @ piece for piece in self._pieces()))

    def fit(self, nus: Floats) -> Splines:
        coefficients, dof = np.empty((len(nus), len(self._penalties))), np.empty(len(nus))
        for place, nu in enumerate(nus):
            _, coefficients[place], dof[place] = self._solve(nu)
        coefficients[:, 0] += self._mean
        return Splines(self._terms, coefficients, dof)

    def hat(self, nus: Floats, x: Floats) -> tuple[Floats, Floats]:
        """The fitted values and the leverages of some training rows."""
        design = self._terms.expand(x)
        fitted, leverages = np.empty((2, len(nus), len(x)))
        for place, nu in enumerate(nus):
            root, coefficients, _ = self._solve(nu)
            fitted[place] = design @ coefficients + self._mean
            leverages[place] = np.square(design @ root).sum(axis=1)
        return fitted, leverages

    def _solve(self, nu: float) -> tuple[Floats, Floats, float]:
        """T such that TT′ inverts X′WX + νD; the coefficients; the trace of the hat matrix."""
        from scipy.linalg.lapack import dpotrf, dtrtri

        penalties = nu * self._penalties
        system = self._sums[:-1, :-1] + np.diag(penalties)
        lengths = np.sqrt(np.diag(system)).clip(min=_NEGLIGIBLE_LENGTH)
        factor, singular = dpotrf(system / np.outer(lengths, lengths))
        root = factor if singular else dtrtri(factor)[0]
        if singular or np.abs(root).max() ** 2 > WORST_CONDITION:
            stacked = np.vstack([self._triangle[:, :-1], np.diag(np.sqrt(penalties))]) / lengths
            left, values, right = np.linalg.svd(stacked, full_matrices=False)
            real = values > _NEGLIGIBLE_LENGTH
            root = right[real].T / values[real]
            effects = self._triangle[:, -1] @ left[: len(self._triangle), real]
        else:
            effects = (self._sums[-1, :-1] / lengths) @ root
        root = root / lengths[:, None]
        return root, root @ effects, root.shape[1] - penalties @ np.vecdot(root, root)

    @cached_property
    def _triangle(self) -> Floats:
        return triangle(self._pieces())

    def _pieces(self) -> Iterator[Floats]:
        rows = self._rows
        for chunk in row_chunks(len(rows), len(self._penalties)):
            piece = np.column_stack([self._terms.expand(rows.x[chunk]), rows.y[chunk] - self._mean])
            yield piece * np.sqrt(rows.weights[chunk, None])
