"""The lasso."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from tui_eval.api import Block, Bools, DataShape, Floats, GridModel, Ints, Rows, Traits, option
from tui_eval_builtin.families.linear.algebra.hyperplanes import Hyperplanes
from tui_eval_builtin.families.linear.algebra.moments import (
    Moments,
    moments_of,
    scaling_of,
    target_mean,
)
from tui_eval_builtin.families.linear.decades import decades
from tui_eval_builtin.families.linear.routes.layout import refit_each
from tui_eval_builtin.families.linear.routes.shared_sums import predict_from_sums
from tui_eval_builtin.families.linear.solvers.lasso_classes import fit_classes
from tui_eval_builtin.families.linear.solvers.lasso_path import lasso_path, wide_path
from tui_eval_builtin.shared_fits import GridFamily


@dataclass(frozen=True, kw_only=True)
class Lasso(GridFamily):
    """A linear model that sets weak coefficients exactly to zero.

    Minimises ‖y − b − Zw‖²/(2N) + α‖w‖₁, where Z holds the columns standardised on the training
    part and the intercept b is free. α is in the target's units. For classes, the mean log-loss
    takes the place of the first term, and an α of 0.5 leaves no column. Use it when only a few of
    many columns are likely to matter. Its degrees of freedom count the non-zero coefficients.

    Source: Tibshirani (1996), Regression shrinkage and selection via the lasso.

    French: lasso, régression à pénalité L1.
    """

    alpha: float = option(1.0, minimum=0, simpler="higher", help="Weight of the penalty")

    def traits(self) -> Traits:
        return Traits(output="probabilities", weights=True, likelihood=True, coefficients=True)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        if data.classes:
            return f"alpha={decades(1e-3 if data.rows < max(data.columns, 1_000) else 1e-4, 1, 3)}"
        # Every coefficient is zero by the time α reaches the target's deviation.
        highest = data.target_deviation or 1.0
        depth = 1e3 if data.rows < max(data.columns, 1_000) else 1e4
        return f"alpha={decades(highest / depth, highest, 4)}"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        if rows.classes:
            return fit_classes(_alphas(grid), rows)
        if len(rows) > rows.x.shape[1]:
            moments, scaling, mean = moments_of(rows)
            gram, cross = moments.gram / moments.total, moments.cross / moments.total
            slopes = lasso_path(lambda chosen: gram[chosen], cross[None], _alphas(grid))[0]
        else:
            scaling, mean = scaling_of(rows), target_mean(rows)
            shares = rows.weights / rows.weights.sum()
            slopes = wide_path(scaling.apply(rows.x), rows.y - mean, shares, _alphas(grid))
        return Hyperplanes(scaling, mean, slopes, 1 + np.count_nonzero(slopes, axis=1))

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: Block) -> Iterator[Floats]:
        if block.classes:
            return refit_each(grid, block)
        return predict_from_sums(grid, block, partial(_solve, _alphas(grid)))


def _alphas(grid: Sequence[Lasso]) -> Floats:
    return np.array([candidate.alpha for candidate in grid], dtype=float)


def _solve(alphas: Floats, moments: Moments) -> tuple[Floats, Bools]:
    total = moments.total[:, None]

    def columns(chosen: Ints) -> Floats:
        return moments.gram[np.arange(len(chosen)), chosen] / total

    return lasso_path(columns, moments.cross / total, alphas), np.ones(len(total), dtype=bool)
