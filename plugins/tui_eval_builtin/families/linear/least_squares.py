"""Ordinary least squares."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval.api import Rows, Traits
from tui_eval_builtin.families.linear.factors import Axes
from tui_eval_builtin.families.linear.grid_family import GridFamily
from tui_eval_builtin.families.linear.hyperplanes import Hyperplanes


@dataclass(frozen=True, kw_only=True)
class Linear(GridFamily):
    """Ordinary least squares, with no penalty and nothing to tune.

    Minimises ‖y − b − Xw‖². Each category drops its first level. Where columns are collinear it
    takes the shortest w on standardised columns, and its degrees of freedom are the rank. Use it
    when rows far outnumber columns; otherwise prefer ridge.

    Source: Legendre (1805), Nouvelles méthodes pour la détermination des orbites des comètes.

    French: régression linéaire, moindres carrés ordinaires.
    """

    def traits(self) -> Traits:
        return Traits(tasks=("regression",), weights=True, likelihood=True)

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> Hyperplanes:
        axes = Axes.of(rows, rows.columns.without_first_levels())
        slopes = np.tile(axes.vectors @ (axes.cross / axes.values), (len(grid), 1))
        return Hyperplanes(
            axes.scaling, axes.mean, slopes, np.full(len(grid), 1 + len(axes.values))
        )
