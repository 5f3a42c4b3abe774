"""Poisson regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval.api import DataShape, Facts, Floats, Rows, Scaling, Traits, option, saved_as
from tui_eval_builtin.families.linear.algebra.factors import Axes
from tui_eval_builtin.families.linear.algebra.hyperplanes import in_own_units
from tui_eval_builtin.families.linear.decades import decades
from tui_eval_builtin.log_link import exponential, relative_to_mean
from tui_eval_builtin.shared_fits import GridFamily, LinearGrid

_MOST_STEPS, _MOST_HALVINGS = 200, 60
_TOLERANCE = 1e-6
"""Of a Newton step's length. The error left is about its square."""
_FLOOR = 1e-11
"""The least penalty. It stops the coefficient of a level whose counts are all 0."""


@dataclass(frozen=True, kw_only=True)
class Poisson(GridFamily):
    """A count or a rate whose logarithm is linear in the columns.

    Predicts exp(b + Zw), where Z holds the standardised columns. It minimises the Poisson deviance
    over the target's mean, plus α‖w‖², so the target's unit does not matter. Effects multiply, and
    exp(coefficient) is a rate ratio. It suits any target that is never negative, and only the mean
    need be right: counts may vary more than Poisson's law allows.

    Source: Nelder and Wedderburn (1972), Generalized linear models.

    French: régression de Poisson.
    """

    alpha: float = option(1.0, minimum=0, simpler="higher", help="Weight of the penalty")

    def traits(self) -> Traits:
        return Traits(
            tasks=("regression",),
            weights=True,
            log_link=True,
            coefficients=True,
            standard_errors=not self.alpha,
        )

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        # As for ridge, α = rows halves a weak coefficient.
        return f"alpha={decades(data.rows / 1e3, max(data.rows, data.columns))}"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> LinearGrid:
        """Works along the principal axes, each of unit variance, where the penalty is diagonal."""
        rows, mean = relative_to_mean(rows)
        axes, total = Axes.of(rows), rows.weights.sum()
        rotation = axes.whitening * np.sqrt(total)
        design = np.column_stack([np.ones(len(rows)), axes.scaling.apply(rows.x) @ rotation])
        solutions, dof = np.zeros((len(grid), design.shape[1])), np.zeros(len(grid))
        start = np.zeros(design.shape[1])
        # Each fit starts from the one with the next stronger penalty.
        for place in np.argsort([-candidate.alpha for candidate in grid]):
            penalties = np.append(0, grid[place].alpha / axes.values).clip(min=_FLOOR)
            start, hessian = _newton(design, rows.y, rows.weights / total, penalties, start)
            solutions[place] = start
            dof[place] = len(start) - penalties @ np.diag(np.linalg.inv(hessian))
        return _LogLines(axes.scaling, mean, solutions[:, 0], solutions[:, 1:] @ rotation.T, dof)


def _newton(
    design: Floats, y: Floats, shares: Floats, penalties: Floats, point: Floats
) -> tuple[Floats, Floats]:
    """The minimum of Σ share·(μ − y·ln μ) + w′Dw/2, and the Hessian there."""

    def objective(at: Floats) -> tuple[float, Floats]:
        logs = design @ at
        means = exponential(logs)
        return float(shares @ (means - y * logs) + (penalties * at) @ at / 2), means

    value, means = objective(point)
    for _ in range(_MOST_STEPS):
        rooted = design * np.sqrt(shares * means)[:, np.newaxis]
        hessian = rooted.T @ rooted + np.diag(penalties)
        move = np.linalg.solve(hessian, (shares * (y - means)) @ design - penalties * point)
        if np.linalg.norm(move) < _TOLERANCE * (1 + np.linalg.norm(point)):
            return point + move, hessian
        for _ in range(_MOST_HALVINGS):
            reached, means = objective(point + move)
            if reached <= value + 1e-13 * (1 + abs(value)):
                break
            move /= 2
        point, value = point + move, reached
    raise ValueError("the fit does not settle. Raise alpha")


@saved_as("log-lines")
@dataclass(frozen=True, eq=False)
class _LogLines(LinearGrid):
    scaling: Scaling
    mean: float
    """The target's, which every prediction is a multiple of."""
    intercepts: Floats
    slopes: Floats
    """(candidates, columns)."""
    dof: Floats

    def predict(self, x: Floats) -> Floats:
        logs = self.slopes @ self.scaling.apply(x).T + self.intercepts[:, np.newaxis]
        return self.mean * exponential(logs)

    def facts(self, candidate: int) -> Facts:
        return Facts(dof=float(self.dof[candidate]))

    def coefficients(self, candidate: int) -> tuple[Floats, Floats]:
        intercepts = self.intercepts[[candidate]] + np.log(self.mean)
        return in_own_units(self.scaling, intercepts, self.slopes[[candidate]])
