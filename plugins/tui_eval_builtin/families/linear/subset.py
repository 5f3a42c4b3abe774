"""Best-subset regression."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval.api import DataShape, Rows, Traits, option
from tui_eval_builtin.families.linear.algebra.factors import standardised_triangle
from tui_eval_builtin.families.linear.algebra.hyperplanes import Hyperplanes
from tui_eval_builtin.families.linear.algebra.moments import scaling_of, target_mean
from tui_eval_builtin.families.linear.solvers.subset_search import best_subsets
from tui_eval_builtin.shared_fits import GridFamily

_MOST_COLUMNS = 200


@dataclass(frozen=True, kw_only=True)
class Subset(GridFamily):
    """Least squares on the best few columns, found by exact search.

    Among all sets of `size` encoded columns, takes the one with the least RSS. The search runs
    again inside each training part, so resampling pays for it; criteria count only size + 1
    parameters, and so flatter it. Use it for a short, readable formula from up to about 40 columns.
    Each category drops its first level.

    Source: Furnival and Wilson (1974), Regressions by leaps and bounds.

    French: sélection du meilleur sous-ensemble de variables.
    """

    size: int = option(3, minimum=0, simpler="lower", help="Columns to keep")

    def traits(self) -> Traits:
        return Traits(tasks=("regression",), weights=True, likelihood=True, coefficients=True)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        largest = min(data.columns, max(1, data.rows // 2))
        if data.columns > 35:
            affordable = (k for k in range(1, 10) if math.comb(data.columns, k) < 200_000)
            largest = min(largest, max(affordable, default=1))
        return f"size=1..{largest}"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> Hyperplanes:
        usable = rows.columns.without_first_levels()
        if usable.sum() > _MOST_COLUMNS:
            raise ValueError(
                f"an exact search takes at most {_MOST_COLUMNS} columns, and there are "
                f"{usable.sum():,}; choose fewer --features, or use lasso"
            )
        scaling, mean = scaling_of(rows, usable), target_mean(rows)
        varying = np.flatnonzero(np.isfinite(scaling.scale))
        slopes, dof = np.zeros((len(grid), len(usable))), np.ones(len(grid))
        if len(varying):
            factor = standardised_triangle(rows, scaling, mean)[:, [*varying, -1]]
            sizes = np.array([candidate.size for candidate in grid])
            for place, kept in enumerate(best_subsets(factor, sizes)):
                slopes[place, varying[kept]] = np.linalg.lstsq(factor[:, kept], factor[:, -1])[0]
                dof[place] += len(kept)
        return Hyperplanes(scaling, mean, slopes, dof)
