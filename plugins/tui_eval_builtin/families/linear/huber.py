"""Robust ridge regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval.api import DataShape, Floats, GridModel, Rows, Traits, option
from tui_eval_builtin.families.linear.algebra.factors import Axes
from tui_eval_builtin.families.linear.algebra.hyperplanes import Hyperplanes
from tui_eval_builtin.shared_fits import GridFamily, fit_groups

_MOST_STEPS = 200
_TOLERANCE = 1e-6
"""Of a step's largest change in a prediction, as a share of the first fit's cut."""


@dataclass(frozen=True, kw_only=True)
class Huber(GridFamily):
    """Ridge regression that a few wild targets cannot sway.

    Minimises the mean of ρ(y − b − Zw) plus α‖w‖², where Z holds the standardised columns. ρ is
    the square up to a cut, and grows in a straight line beyond. The cut is a multiple of the fit's
    own median absolute residual. Use it where errors have heavy tails, or when mae selects.

    Source: Huber (1964), Robust estimation of a location parameter; Huber and Ronchetti (2009),
    Robust Statistics, 7.8.

    French: régression robuste de Huber.
    """

    alpha: float = option(0.01, minimum=0, simpler="higher", help="Weight of the penalty, per row")
    cut: float = option(1.0, above=0, maximum=1e6, help="In median absolute residuals")

    def traits(self) -> Traits:
        return Traits(tasks=("regression",), weights=True, coefficients=True)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        return "alpha=log(1e-4,10,6)"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        axes = Axes.of(rows)
        scores = axes.scaling.apply(rows.x) @ axes.vectors
        return fit_groups(grid, id, lambda alone: alone[0]._fitted(axes, scores, rows))

    def _fitted(self, axes: Axes, scores: Floats, rows: Rows) -> Hyperplanes:
        """Each step is a ridge fit to targets that are pulled in to within the cut.

        The columns never change, so one factorisation serves every step and every candidate.
        """
        total = rows.weights.sum()
        inverse = 1 / (axes.values + self.alpha * total)
        weights = None if (rows.weights == 1).all() else rows.weights
        y, shift, along = rows.y - axes.mean, 0.0, inverse * axes.cross
        fitted, enough = scores @ along, None
        for _ in range(_MOST_STEPS):
            residuals = y - fitted
            cut = self.cut * np.quantile(
                abs(residuals), 0.5, weights=weights, method="inverted_cdf"
            )
            enough = _TOLERANCE * cut if enough is None else enough
            pulled = rows.weights * (fitted + residuals.clip(-cut, cut))
            shift, along = pulled.sum() / total, inverse * (pulled @ scores)
            before, fitted = fitted, shift + scores @ along
            if np.abs(fitted - before).max() <= enough:
                break
        dof = np.array([1 + inverse @ axes.values])
        return Hyperplanes(axes.scaling, axes.mean + shift, (axes.vectors @ along)[None], dof)
