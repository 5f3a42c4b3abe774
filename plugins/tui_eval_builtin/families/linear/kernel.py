"""Kernel ridge and kernel logistic regression."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval.api import DataShape, Facts, Floats, GridModel, Ints, Rows, Traits, option, saved_as
from tui_eval_builtin.families.linear.algebra.hyperplanes import class_probabilities
from tui_eval_builtin.families.linear.algebra.moments import target_mean
from tui_eval_builtin.families.linear.bases.kernel_axes import GaussianKernel, KernelAxes
from tui_eval_builtin.families.linear.solvers.log_loss import LogLossObjective
from tui_eval_builtin.families.linear.solvers.newton import minimise_loosely
from tui_eval_builtin.shared_fits import GridFamily, fit_groups

_MOST_CELLS = 100_000_000
"""The largest design matrix for classes, which need all of it in memory. Regression does not."""


@dataclass(frozen=True, kw_only=True)
class Kernel(GridFamily):
    """Ridge or logistic regression on a Gaussian kernel: a smooth surface.

    f(x) = b + Σ cⱼ·exp(−‖z − zⱼ‖²/(2·width²·v)), where z holds the standardised numbers and the 0/1
    levels, and v is their total variance. It minimises the squared error + α‖f‖², or the summed
    log-loss + α‖f‖²/2. Up to `centres` rows, the zⱼ are all of them and the fit is exact; beyond,
    they are that many drawn at random (Nyström). Use it for smooth effects that interact.

    Source: Saunders, Gammerman and Vovk (1998), Ridge regression learning algorithm in dual
    variables; Williams and Seeger (2001), Using the Nyström method to speed up kernel machines.

    French: régression ridge à noyau, régression logistique à noyau.
    """

    width: float = option(1.0, minimum=1e-3, maximum=1e3, simpler="higher", help="σ over √columns")
    alpha: float = option(1.0, above=0, simpler="higher", help="Weight of the penalty")
    centres: int = option(
        500, minimum=1, maximum=10_000, simpler="lower", help="Most rows that carry the kernel"
    )

    def traits(self) -> Traits:
        return Traits(output="probabilities", weights=True, memorises=self.width < 0.2)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        centres = f" centres={max(10, _MOST_CELLS // data.rows)}" if data.rows > 200_000 else ""
        return f"width=0.5,1,2 alpha=log(1e-3,1e1,5){centres}"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        def fit(alike: Sequence[Self]) -> GridModel:
            cells = len(rows) * min(len(rows), alike[0].centres)
            if rows.classes and cells > _MOST_CELLS:
                raise ValueError(
                    f"for classes, rows × centres must be at most {_MOST_CELLS:,}, and is "
                    f"{cells:,}; lower centres"
                )
            axes = KernelAxes(rows, alike[0].width, alike[0].centres)
            alphas = np.array([each.alpha for each in alike])
            return (_logistic if rows.classes else _ridge)(axes, alphas, rows)

        return fit_groups(grid, lambda each: (each.width, each.centres), fit)


def _ridge(axes: KernelAxes, alphas: Floats, rows: Rows) -> _Surfaces:
    inverse = 1 / (axes.values + alphas[:, None])
    weights = (inverse * axes.cross) @ axes.directions.T
    intercepts = target_mean(rows) - weights @ axes.means
    facts = [Facts(dof=float(dof)) for dof in 1 + inverse @ axes.values]
    return _Surfaces(axes.kernel, weights[:, None], intercepts[:, None], np.arange(0), 0, facts)


def _logistic(axes: KernelAxes, alphas: Floats, rows: Rows) -> _Surfaces:
    """As `logistic` does, it works along axes of unit variance, where the penalty is diagonal."""
    directions = axes.directions * np.sqrt(rows.weights.sum() / axes.values)
    loss, seen = LogLossObjective.of(axes.design(directions), rows)
    penalties = np.tile(np.outer(alphas, np.append(0, 1 / axes.values)), len(seen) - 1)
    coefficients, settled = minimise_loosely(loss, penalties)
    by_class = loss.by_class(coefficients)
    weights = by_class[..., 1:] @ directions.T
    intercepts = by_class[..., 0] - weights @ axes.means
    facts = [Facts(converged=bool(each)) for each in settled]
    return _Surfaces(axes.kernel, weights, intercepts, seen, rows.classes, facts)


@saved_as("kernel-surfaces")
@dataclass(frozen=True, eq=False)
class _Surfaces(GridModel):
    """Fitted sums of kernels: one for a numeric target, or a score for each class seen."""

    kernel: GaussianKernel
    weights: Floats
    """(candidates, scores, centres)."""
    intercepts: Floats
    seen: Ints
    classes: int
    known: Sequence[Facts]

    def predict(self, x: Floats) -> Floats:
        weights = self.weights.reshape(-1, self.weights.shape[-1])
        scores = np.empty((len(weights), len(x)))
        for chunk, similarities in self.kernel.pieces(x):
            scores[:, chunk] = weights @ similarities.T
        scores = scores.reshape(*self.intercepts.shape, len(x)) + self.intercepts[..., None]
        return (
            class_probabilities(scores, self.seen, self.classes) if self.classes else scores[:, 0]
        )

    def facts(self, candidate: int) -> Facts:
        return self.known[candidate]
