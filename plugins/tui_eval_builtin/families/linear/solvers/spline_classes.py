"""Additive splines under log-loss, for many ν on one design."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval.api import Facts, Floats, GridModel, Ints, Rows, saved_as
from tui_eval_builtin.families.linear.algebra.deferred_facts import FactsByCandidate, deferred
from tui_eval_builtin.families.linear.algebra.hyperplanes import class_probabilities
from tui_eval_builtin.families.linear.algebra.moments import row_chunks, times_design
from tui_eval_builtin.families.linear.bases.spline_terms import SplineTerms
from tui_eval_builtin.families.linear.solvers.log_loss import LogLossObjective
from tui_eval_builtin.families.linear.solvers.newton import (
    LARGEST_HESSIAN,
    USUAL_CURVATURE,
    inverse_diagonal,
    minimise_loosely,
)

_MOST_CELLS = 100_000_000
_FLOOR = 1e-7
"""The least penalty, as a share of a term's mean square. It stops terms that separate classes."""
_HELD_BY_FLOOR = 0.05
"""Degrees of freedom that the floor takes away when it, not the data, holds a coefficient."""


def fit_classes(terms: SplineTerms, nus: Floats, rows: Rows) -> SplineScores:
    design = _design(terms, rows)
    loss, seen = LogLossObjective.of(design, rows)
    gram = np.zeros((len(design), len(design)))
    for chunk in row_chunks(len(rows), len(design)):
        rooted = design[:, chunk] * np.sqrt(loss.shares[chunk])
        gram += rooted @ rooted.T
    # Terms of unit size let one tolerance and one floor serve them all.
    sizes = np.sqrt(np.diag(gram).clip(min=1e-12))
    design /= sizes[:, None]
    gram /= np.outer(sizes, sizes)
    asked = np.array([terms.penalties(nu) for nu in nus]) * 2 / rows.weights.sum() / sizes**2
    floored = asked.clip(min=_FLOOR)
    floored[:, 0] = 0
    inverses = np.array([np.linalg.inv(USUAL_CURVATURE * gram + np.diag(d)) for d in floored])
    asked, floored = np.tile(asked, len(seen) - 1), np.tile(floored, len(seen) - 1)
    coefficients, settled = minimise_loosely(loss, floored, inverses)

    def facts(candidate: int) -> Facts:
        if (size := asked.shape[1]) > LARGEST_HESSIAN:
            return Facts(converged=bool(settled[candidate]))
        variances = inverse_diagonal(loss, floored[candidate], coefficients[candidate])
        is_held = (floored - asked)[candidate] @ variances > _HELD_BY_FLOOR
        dof = float(size - floored[candidate] @ variances)
        return Facts(dof=dof, converged=bool(settled[candidate] and not is_held))

    by_class = loss.by_class(coefficients) / sizes
    return SplineScores(terms, by_class, seen, rows.classes, deferred(facts, len(nus)))


def _design(terms: SplineTerms, rows: Rows) -> Floats:
    width = len(terms.penalties(1))
    if width * len(rows) > _MOST_CELLS:
        raise ValueError(
            f"for classes, rows × coefficients must be at most {_MOST_CELLS:,}, and is "
            f"{width * len(rows):,}; lower basis or choose fewer --features"
        )
    design = np.empty((width, len(rows)))
    for chunk in row_chunks(len(rows), width):
        design[:, chunk] = terms.expand(rows.x[chunk]).T
    return design


@saved_as("spline-scores")
@dataclass(frozen=True, eq=False)
class SplineScores(GridModel):
    """Fitted classifiers whose log odds are additive splines."""

    terms: SplineTerms
    coefficients: Floats
    """(candidates, classes seen, terms)."""
    seen: Ints
    classes: int
    known: FactsByCandidate

    def predict(self, x: Floats) -> Floats:
        scores = times_design(self.coefficients, self.terms.expand, x)
        return class_probabilities(scores, self.seen, self.classes)

    def facts(self, candidate: int) -> Facts:
        return self.known[candidate]
