"""Ordinary least squares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from tui_eval.api import Block, Floats, Rows, Traits
from tui_eval_builtin.families.linear.algebra.factors import Axes
from tui_eval_builtin.families.linear.algebra.hyperplanes import Hyperplanes
from tui_eval_builtin.families.linear.ridge import shrink, shrink_each
from tui_eval_builtin.families.linear.routes.leave_one_out import predict_left_out, single_rows
from tui_eval_builtin.families.linear.routes.shared_sums import predict_from_sums
from tui_eval_builtin.shared_fits import GridFamily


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
        return Traits(
            tasks=("regression",),
            weights=True,
            likelihood=True,
            coefficients=True,
            standard_errors=True,
        )

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> Hyperplanes:
        return shrink(_axes(rows), np.zeros(len(grid)))

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: Block) -> Iterator[Floats]:
        if not len(block.gappy_columns) and (parts := single_rows(block)):
            return predict_left_out(grid, block, parts, _hat)
        solve = partial(shrink_each, np.zeros(len(grid)))
        return predict_from_sums(grid, block, solve, drop_first_levels=True)


def _axes(rows: Rows) -> Axes:
    return Axes.of(rows, rows.columns.without_first_levels())


def _hat(rows: Rows, x: Floats) -> tuple[Floats, Floats]:
    axes = _axes(rows)
    whitened = axes.scaling.apply(x) @ axes.whitening
    leverages = 1 / rows.weights.sum() + np.vecdot(whitened, whitened)
    return shrink(axes, np.zeros(1)).predict(x), leverages
