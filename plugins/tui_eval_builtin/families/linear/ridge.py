"""Ridge regression."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from tui_eval.api import Block, Bools, DataShape, Floats, Rows, Traits, option
from tui_eval_builtin.families.linear.algebra.factors import Axes, spectrum
from tui_eval_builtin.families.linear.algebra.hyperplanes import Hyperplanes
from tui_eval_builtin.families.linear.algebra.moments import Moments
from tui_eval_builtin.families.linear.decades import decades
from tui_eval_builtin.families.linear.routes.shared_sums import predict_from_sums
from tui_eval_builtin.shared_fits import GridFamily


@dataclass(frozen=True, kw_only=True)
class Ridge(GridFamily):
    """Least squares with all coefficients shrunk towards zero.

    Minimises ‖y − b − Zw‖² + α‖w‖², where Z holds the columns standardised on the training part
    and the intercept b is free. A good first model for a numeric target, above all when columns
    are many or correlated. Its degrees of freedom are the trace of the hat matrix.

    Source: Hoerl and Kennard (1970), Ridge regression: biased estimation for nonorthogonal
    problems.

    French: régression ridge, régularisation de Tikhonov.
    """

    alpha: float = option(1.0, minimum=0, simpler="higher", help="Weight of the penalty")

    def traits(self) -> Traits:
        return Traits(tasks=("regression",), weights=True, likelihood=True, coefficients=True)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        # α = rows halves the coefficient of a column that is uncorrelated with the others.
        highest = 10 * data.rows * max(1, data.columns / data.rows)
        return f"alpha={decades(min(0.1, data.rows / 1e4), highest)}"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> Hyperplanes:
        return shrink(Axes.of(rows), np.array([candidate.alpha for candidate in grid]))

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: Block) -> Iterator[Floats]:
        alphas = np.array([candidate.alpha for candidate in grid])
        return predict_from_sums(grid, block, partial(shrink_each, alphas))


def shrink(axes: Axes, alphas: Floats) -> Hyperplanes:
    """With Z′WZ = VΛV′, w = V(Λ + α)⁻¹V′Z′Wy: one factorisation serves every α."""
    inverse = 1 / (axes.values + alphas[:, None])
    slopes = (inverse * axes.cross) @ axes.vectors.T
    return Hyperplanes(axes.scaling, axes.mean, slopes, 1 + inverse @ axes.values)


def shrink_each(alphas: Floats, moments: Moments) -> tuple[Floats, Bools]:
    """The same slopes for a stack of training parts, and which of them to trust."""
    values, vectors, sound = spectrum(moments.gram, alphas.min())
    along = moments.cross[:, None] @ vectors
    return (along / (values[:, None] + alphas[:, None])) @ vectors.mT, sound
