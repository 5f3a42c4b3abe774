"""Least squares for every degree from one QR factorisation.

With the terms in order of degree, each degree's design is the first columns of the highest one's.
If XT is orthonormal and T is upper triangular, the fit on the first m columns is the sum of the
first m columns of T, each times its entry of (XT)′y.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bools, Facts, Floats, GridModel, Ints, Rows, saved_as
from tui_eval_builtin.families.linear.algebra.factors import ALIASED, triangle
from tui_eval_builtin.families.linear.algebra.moments import row_chunks, target_mean, times_design
from tui_eval_builtin.families.linear.bases.monomials import Monomials


@saved_as("polynomials")
@dataclass(frozen=True, eq=False)
class Polynomials(GridModel):
    usable: Bools
    basis: Monomials
    counts: Ints
    """How many terms each candidate has."""
    whitening: Floats
    """T, with a column of zeros for each aliased term."""
    coefficients: Floats

    @classmethod
    def fit(cls, degrees: Ints, rows: Rows) -> Polynomials:
        usable = rows.columns.without_first_levels()
        x, mean = rows.x[:, usable], target_mean(rows)
        basis = Monomials.of(x, rows.columns.take(usable), int(degrees.max()))
        factor = triangle(
            np.column_stack([basis.expand(x[chunk]), rows.y[chunk] - mean])
            * np.sqrt(rows.weights[chunk, None])
            for chunk in row_chunks(len(x), len(basis))
        )
        whitening, effects = _orthonormalise(factor[:, :-1], factor[:, -1])
        counts = basis.counts(degrees)
        coefficients = nested_fits(whitening, effects, counts)
        coefficients[:, 0] += mean
        return cls(usable, basis, counts, whitening, coefficients)

    def predict(self, x: Floats) -> Floats:
        return times_design(self.coefficients, self._design, x)

    def leverages(self, x: Floats) -> Floats:
        squares = np.square(self._design(x) @ self.whitening)
        return np.cumsum(squares, axis=1)[:, self.counts - 1].T

    def facts(self, candidate: int) -> Facts:
        return Facts(dof=float(np.count_nonzero(np.diag(self.whitening)[: self.counts[candidate]])))

    def _design(self, x: Floats) -> Floats:
        return self.basis.expand(x[:, self.usable])


def nested_fits(whitening: Floats, effects: Floats, counts: Ints) -> Floats:
    """(..., candidates, terms): the coefficients of the fits on the first `counts` terms."""
    included = np.arange(effects.shape[-1]) < counts[:, None]
    return (included * effects[..., None, :]) @ whitening.mT


def _orthonormalise(factor: Floats, target: Floats) -> tuple[Floats, Floats]:
    """T and (XT)′y. As in R's lm, a term that the earlier ones already span is left out."""
    height, terms = factor.shape
    negligible = ALIASED * np.linalg.norm(factor, axis=0).clip(min=abs(factor[0, 0]))
    if height >= terms and (np.abs(np.diag(factor)) > negligible).all():
        return np.asarray(np.linalg.inv(factor[:terms]), dtype=float), target[:terms]
    # Gram–Schmidt on the columns, with the same steps done to the identity to give T.
    work = np.hstack([factor.T, np.eye(terms)])
    kept = np.empty((min(height, terms), height + terms))
    rank = 0
    for term, vector in enumerate(work):
        for _ in range(2):
            vector -= (kept[:rank, :height] @ vector[:height]) @ kept[:rank]
        length = np.linalg.norm(vector[:height])
        if length > negligible[term]:
            vector /= length
            kept[rank] = vector
            rank += 1
        else:
            vector[:] = 0
    return work[:, height:].T.copy(), work[:, :height] @ target
