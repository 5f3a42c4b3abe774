"""Principal components."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tui_eval.api import (
    Columns,
    Equation,
    FittedStep,
    Floats,
    NotApplicable,
    Rows,
    Scaling,
    StepTraits,
    Term,
    chunks,
    saved_as,
)
from tui_eval_builtin.steps.fewer_columns import FewerColumns

_ROUNDING = 1e-12
"""A component with less than this share of the first one's variance is rounding error."""


@dataclass(frozen=True, kw_only=True)
class Pca(FewerColumns):
    """The first principal components of the standardised columns.

    Use it where many columns measure few things. It does not look at the target, so it may drop
    what predicts: compare it with select and with ridge. There are never more components than
    the columns have independent directions.

    Source: Hotelling (1933), Analysis of a complex of statistical variables into principal
    components.

    French: analyse en composantes principales.
    """

    sampling_weights = True

    def traits(self) -> StepTraits:
        return StepTraits(weights=True, supervised=False, coefficients=True)

    def describe(self) -> str:
        return "The standardised features were replaced by their first principal components."

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> list[FittedStep]:
        scaling = Scaling.of(rows.x, rows.weights)
        axes = _principal_axes(rows, scaling, max(step.size for step in grid))
        return [Components(scaling, axes[:, : step.size].copy()) for step in grid]


@saved_as("principal-components")
@dataclass(frozen=True, eq=False)
class Components(FittedStep):
    scaling: Scaling
    axes: Floats
    """(columns, components)."""

    def transform(self, x: Floats) -> Floats:
        scores = np.empty((len(x), self.axes.shape[1]))
        for part in chunks(*x.shape):
            scores[part] = self.scaling.apply(x[part]) @ self.axes
        return scores

    def training_rows(self, rows: Rows) -> Rows:
        return replace(rows, x=self.transform(rows.x), columns=Columns.numbers(self._names))

    def explain(self, equation: Equation, given: Columns) -> Equation:
        if any(term.limits for term in equation.terms):
            raise NotApplicable("Its components are clipped, so it is not linear in the columns.")
        used = [self._names.index(term.name) for term in equation.terms]
        weights = self.axes[:, used].T / self.scaling.scale
        offsets = -weights @ self.scaling.centre
        return equation.substituted(range(len(used)), Term.of(given), offsets, weights)

    @property
    def _names(self) -> list[str]:
        return [f"component {place + 1}" for place in range(self.axes.shape[1])]


def _principal_axes(rows: Rows, scaling: Scaling, most: int) -> Floats:
    """From the smaller of Z′Z and ZZ′, where Z holds the weighted, standardised columns."""

    def weighted(part: slice) -> Floats:
        return np.asarray(scaling.apply(rows.x[part]) * np.sqrt(rows.weights[part, np.newaxis]))

    is_wide = rows.x.shape[1] > len(rows)
    pieces = [weighted(slice(None)).T] if is_wide else map(weighted, chunks(*rows.x.shape))
    variances, vectors = np.linalg.eigh(np.asarray(sum(z.T @ z for z in pieces)))
    count = np.clip(np.count_nonzero(variances > _ROUNDING * variances[-1]), 1, most)
    axes = vectors[:, ::-1][:, :count]
    if is_wide:
        axes = np.linalg.qr(weighted(slice(None)).T @ axes).Q
    # The sign is arbitrary, so it is fixed by each axis's first loading of any size.
    first = np.argmax(np.abs(axes) > np.abs(axes).max(axis=0) / 2, axis=0)
    return np.asarray(axes * np.sign(axes[first, np.arange(count)]))
