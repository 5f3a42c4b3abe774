"""Support vector machines."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from tui_eval.api import DataShape, Family, Floats, Model, Rows, Traits, option
from tui_eval_builtin.families.nonlinear.scikit_models import (
    Standardised,
    classes_seen,
    fit_quietly,
)
from tui_eval_builtin.families.nonlinear.svm_machine import Machine, weights_by_pair

_MOST_STEPS = 2_000_000
_EPSILON = 0.1
_Solution = tuple[Any, Floats, Floats, bool]
"""The fitted estimator, the points and weights of its kernel sum, and whether it converged."""


@dataclass(frozen=True, kw_only=True)
class Svm(Family):
    """Support vector machine: the widest margin between the classes.

    It minimises ‖w‖²/2 + c·Σ hinge loss on standardised columns, in the space of a kernel: u·v,
    (γu·v + 1)³ or exp(−γ‖u − v‖²). For numbers, errors under a tenth of the target's deviation
    cost nothing. It gives scores, not probabilities. The exact fit suits up to some thousands of
    rows. On more, set `centres`: it squares the loss and approximates the kernel, to stay quick.

    Source: Cortes and Vapnik (1995), Support-vector networks.

    French: machine à vecteurs de support, séparateur à vaste marge.
    """

    c: float = option(1.0, above=0, simpler="lower", help="Cost of a row inside the margin")
    kernel: Literal["linear", "poly", "rbf"] = option(
        "rbf", simpler="lower", help="Linear, cubic or Gaussian"
    )
    gamma: float | None = option(
        None, above=0, simpler="lower", help="The kernel's γ; none is 1/columns"
    )
    centres: int | None = option(
        None, minimum=1, maximum=10_000, help="Rows that approximate the kernel; none is exact"
    )

    sampling_weights = True

    def traits(self) -> Traits:
        return Traits(output="scores")

    def fit(self, rows: Rows) -> Model:
        return Standardised.fit(self._fit_machine, rows)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        if data.rows > 10_000:
            return "c=0.1,1,10 centres=200" if data.rows <= 30_000 else "c=0.1,1 centres=200"
        if data.rows > 2_000:
            return "c=0.1,1,10"
        gammas = ",".join(f"{factor / max(1, data.columns):.2g}" for factor in (0.1, 1, 5))
        return f"c=0.1,1,10,100 gamma={gammas}"

    def _fit_machine(self, rows: Rows) -> Model:
        gamma = self.gamma or 1 / rows.x.shape[1]
        kernel = {"kernel": self.kernel, "gamma": gamma, "degree": 3, "coef0": 1.0}
        solve = self._solve_exactly if self.centres is None else self._solve_approximately
        machine, points, weights, converged = solve(kernel, rows)
        seen = classes_seen(machine)
        return Machine(
            kernel=self.kernel,
            gamma=gamma,
            points=points,
            weights=weights,
            offsets=machine.intercept_,
            by_pairs=self.centres is None and len(seen) > 2,
            seen=seen,
            classes=rows.classes,
            converged=converged,
        )

    def _solve_exactly(self, kernel: dict[str, Any], rows: Rows) -> _Solution:
        from sklearn.svm import SVC, SVR

        machine = SVC() if rows.classes else SVR(epsilon=_EPSILON)
        machine.set_params(C=self.c, max_iter=_MOST_STEPS, **kernel)
        converged = fit_quietly(machine, rows)
        by_pairs = len(classes_seen(machine)) > 2
        weights = weights_by_pair(machine) if by_pairs else machine.dual_coef_.T
        return machine, machine.support_vectors_, weights, converged

    def _solve_approximately(self, kernel: dict[str, Any], rows: Rows) -> _Solution:
        from sklearn.kernel_approximation import Nystroem
        from sklearn.svm import LinearSVC, LinearSVR

        machine = (
            LinearSVC()
            if rows.classes
            else LinearSVR(epsilon=_EPSILON, loss="squared_epsilon_insensitive")
        )
        machine.set_params(C=self.c, dual=False, tol=1e-3, random_state=rows.seed)
        if self.kernel == "linear":
            converged = fit_quietly(machine, rows)
            points = np.atleast_2d(machine.coef_)
            weights = np.eye(len(points))
        else:
            centres = min(self.centres or len(rows), len(rows))
            features = Nystroem(n_components=centres, random_state=rows.seed, **kernel)
            converged = fit_quietly(machine, replace(rows, x=features.fit_transform(rows.x)))
            points = features.components_
            weights = (np.atleast_2d(machine.coef_) @ features.normalization_).T
        return machine, points, weights, converged
