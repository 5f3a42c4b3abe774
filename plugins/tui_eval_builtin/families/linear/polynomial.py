"""Polynomial regression."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval.api import Block, DataShape, Floats, Ints, Rows, Traits, option
from tui_eval_builtin.families.linear.routes.leave_one_out import predict_left_out, single_rows
from tui_eval_builtin.families.linear.routes.polynomial_sums import predict_polynomials
from tui_eval_builtin.families.linear.solvers.polynomial_fit import Polynomials
from tui_eval_builtin.shared_fits import GridFamily


@dataclass(frozen=True, kw_only=True)
class Polynomial(GridFamily):
    """Least squares on all powers and products up to a degree.

    Fits every monomial of the columns whose total degree is at most `degree`; p columns have
    C(p + degree, degree) of them. It suits a smooth curve in a few features, and swings wildly
    beyond the data at high degrees. Each category drops its first level, and a term that earlier
    terms already span is left out.

    Source: James, Witten, Hastie and Tibshirani (2013), An Introduction to Statistical Learning,
    section 7.1.

    French: régression polynomiale.
    """

    degree: int = option(2, minimum=0, maximum=100, simpler="lower", help="Highest total degree")

    def traits(self) -> Traits:
        return Traits(tasks=("regression",), weights=True, likelihood=True)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        most_terms = min(data.rows / 2, 300)
        fitting = (d for d in range(1, 11) if math.comb(data.columns + d, d) <= most_terms)
        return f"degree=1..{max(fitting, default=1)}"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> Polynomials:
        return Polynomials.fit(_degrees(grid), rows)

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: Block) -> Iterator[Floats]:
        def hat(rows: Rows, x: Floats) -> tuple[Floats, Floats]:
            models = cls.fit_grid(grid, rows)
            return models.predict(x), models.leverages(x)

        if parts := single_rows(block):
            return predict_left_out(grid, block, parts, hat)
        return predict_polynomials(grid, _degrees(grid), block)


def _degrees(grid: Sequence[Polynomial]) -> Ints:
    return np.array([candidate.degree for candidate in grid])
