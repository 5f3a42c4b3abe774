"""Additive splines for many ν from one pass over the rows.

With X the design and D its diagonal penalty, w = (X′WX + νD)⁻¹X′Wy. Cholesky's factorisation is
blind to the scale of a column, so it stays accurate however large ν is and however much the
features' ranges differ. A tiny ν can leave the matrix nearly singular, and then its factor comes
from the QR factorisation of √W·X stacked on √(νD).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_eval.api import Facts, Floats, GridModel, Rows, saved_as
from tui_eval_builtin.families.linear.algebra.factors import WORST_CONDITION, triangle
from tui_eval_builtin.families.linear.algebra.moments import row_chunks, target_mean, times_design
from tui_eval_builtin.families.linear.bases.spline_terms import SplineTerms


@saved_as("splines")
@dataclass(frozen=True, eq=False)
class Splines(GridModel):
    terms: SplineTerms
    coefficients: Floats
    dof: Floats

    def predict(self, x: Floats) -> Floats:
        return times_design(self.coefficients, self.terms.expand, x)

    def facts(self, candidate: int) -> Facts:
        return Facts(dof=float(self.dof[candidate]))


class SplineSystem:
    """The equations of one basis and penalty on one training part."""

    def __init__(self, terms: SplineTerms, rows: Rows) -> None:
        self._rows = rows
        self._mean = target_mean(rows)
        self._terms = terms
        self._width = len(self._terms.penalties(1))
        self._sums = np.asarray(sum(piece.T @ piece for piece in self._pieces()))

    def fit(self, nus: Floats) -> Splines:
        coefficients, dof = np.empty((len(nus), self._width)), np.empty(len(nus))
        for place, penalties in enumerate(self._terms.penalties(nus)):
            _, coefficients[place], dof[place] = self._solve(penalties)
        coefficients[:, 0] += self._mean
        return Splines(self._terms, coefficients, dof)

    def hat(self, nus: Floats, x: Floats) -> tuple[Floats, Floats]:
        """The fitted values and the leverages of some training rows."""
        design = self._terms.expand(x)
        fitted, leverages = np.empty((2, len(nus), len(x)))
        for place, penalties in enumerate(self._terms.penalties(nus)):
            root, coefficients, _ = self._solve(penalties)
            fitted[place] = design @ coefficients + self._mean
            leverages[place] = np.square(design @ root).sum(axis=1)
        return fitted, leverages

    def _solve(self, penalties: Floats) -> tuple[Floats, Floats, float]:
        """T such that TT′ inverts X′WX + νD; the coefficients; the trace of the hat matrix."""
        from scipy.linalg.lapack import dpotrf, dtpqrt, dtrtri

        system = self._sums[:-1, :-1] + np.diag(penalties)
        factor, singular = dpotrf(system)
        root = factor if singular else dtrtri(factor)[0]
        if singular or np.max(np.vecdot(root, root) * np.diag(system)) > WORST_CONDITION:
            below = np.diag(np.sqrt(np.append(penalties, 0)))
            factor = dtpqrt(len(below), min(len(below), 16), self._triangle, below)[0]
            root, effects = dtrtri(factor[:-1, :-1])[0], factor[:-1, -1]
        else:
            effects = self._sums[-1, :-1] @ root
        return root, root @ effects, len(root) - penalties @ np.vecdot(root, root)

    @cached_property
    def _triangle(self) -> Floats:
        """Square, even with fewer rows than terms."""
        factor = triangle(self._pieces())
        return np.pad(factor, [(0, self._width + 1 - len(factor)), (0, 0)])

    def _pieces(self) -> Iterator[Floats]:
        rows = self._rows
        for chunk in row_chunks(len(rows), self._width):
            piece = np.column_stack([self._terms.expand(rows.x[chunk]), rows.y[chunk] - self._mean])
            yield piece * np.sqrt(rows.weights[chunk, None])
