"""Univariate feature selection."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tui_eval.api import FittedStep, Floats, Ints, Rows, Scaling, StepTraits, chunks, saved_as
from tui_eval_builtin.steps.fewer_columns import FewerColumns

_DIGITS = 12


@dataclass(frozen=True, kw_only=True)
class Select(FewerColumns):
    """The columns with the largest F statistic against the target.

    Each column, a category's level too, is judged alone: by regression for a numeric target, and
    by analysis of variance for classes. The choice is made again on each training part, so the
    scores allow for it. It misses a column that matters only together with another.

    Source: Ambroise and McLachlan (2002), Selection bias in gene extraction on the basis of
    microarray gene-expression data.

    French: sélection de variables, filtrage.
    """

    sampling_weights = True

    def traits(self) -> StepTraits:
        return StepTraits(weights=True, coefficients=True)

    def describe(self) -> str:
        return "The features with the largest univariate F statistics were kept."

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> list[FittedStep]:
        # Rounded, so that the earlier of two equal columns wins whatever the rounding error.
        ranking = np.argsort(-_explained_shares(rows).round(_DIGITS), kind="stable")
        return [KeptColumns(np.sort(ranking[: step.size])) for step in grid]


@saved_as("kept-columns")
@dataclass(frozen=True, eq=False)
class KeptColumns(FittedStep):
    kept: Ints

    def transform(self, x: Floats) -> Floats:
        return x.take(self.kept, axis=1)

    def training_rows(self, rows: Rows) -> Rows:
        columns = rows.columns.take(self.kept)
        # Part of a category has no first level to drop, so its columns become plain numbers.
        is_whole = (
            np.bincount(columns.feature)[columns.feature]
            == np.bincount(rows.columns.feature)[columns.feature]
        )
        names = np.where(is_whole, columns.feature_names, np.array(columns.names, object))
        columns = replace(columns, is_level=columns.is_level & is_whole, feature_names=names)
        return replace(rows, x=self.transform(rows.x), columns=columns)


def _explained_shares(rows: Rows) -> Floats:
    """Each column's R² with the target, which orders the columns as F does. A constant has -1."""
    shares = rows.weights / rows.weights.sum()
    if rows.classes:
        members = rows.y[:, np.newaxis] == np.unique(rows.y)
        targets = members / np.sqrt(shares @ members)
    else:
        y = rows.y[:, np.newaxis]
        targets = Scaling.of(y, shares).apply(y)
    targets *= shares[:, np.newaxis]
    scaling = Scaling.of(rows.x, shares)
    products = sum(targets[part].T @ scaling.apply(rows.x[part]) for part in chunks(*rows.x.shape))
    return np.where(np.isfinite(scaling.scale), np.square(products).sum(axis=0), -1.0)
