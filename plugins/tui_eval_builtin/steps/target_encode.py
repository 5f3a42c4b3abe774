"""Target encoding of categories, cross-fitted."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import (
    Columns,
    Equation,
    FittedStep,
    Floats,
    Ints,
    Rows,
    Step,
    StepTraits,
    Term,
    inner_folds,
    option,
    saved_as,
)


@dataclass(frozen=True, kw_only=True)
class TargetEncode(Step):
    """Replaces each category by its smoothed mean target.

    A level of n rows becomes (Σy + mȳ)/(n + m), and an unseen one ȳ. Unless smoothing gives m, it
    is the variance within levels over that between them. More than two classes make a column
    each. Training rows get their values from inner folds, so that no row sees its own target. It
    lets any model use a category with thousands of levels.

    Source: Micci-Barreca (2001), A preprocessing scheme for high-cardinality categorical
    attributes in classification and prediction problems.

    French: encodage par la cible.
    """

    levels: int = option(0, minimum=0, help="Encode only the categories with more levels than this")
    smoothing: float | None = option(
        None, above=0, help="The m of the formula; by default, estimated for each category"
    )
    folds: int = option(5, minimum=2, help="Inner folds")

    sampling_weights = True

    def traits(self) -> StepTraits:
        return StepTraits(codes=True, gaps=None, weights=True, coefficients=True)

    def describe(self) -> str:
        which = f"Categories of more than {self.levels:,} levels" if self.levels else "Categories"
        return f"{which} were replaced by their smoothed mean target, cross-fitted on inner folds."

    def fit(self, rows: Rows) -> FittedStep:
        targets, categories = target_columns(rows), []
        mean = np.average(targets, axis=0, weights=rows.weights)
        spread = rows.weights @ np.square(targets - mean)
        for column in np.flatnonzero(rows.columns.is_code).tolist():
            count = len(rows.columns.levels[column]) or int(np.nanmax(rows.x[:, column])) + 1
            if count > self.levels:
                totals = _Totals.of(_places(rows.x[:, column], count), count, targets, rows.weights)
                m = self.smoothing or totals.best_smoothing(spread)
                categories.append(EncodedCategory(column, totals.smoothed_means(m), m))
        return TargetMeans(tuple(categories), self.folds)


@saved_as("encoded-category")
@dataclass(frozen=True, eq=False)
class EncodedCategory:
    column: int
    means: Floats
    """(levels + 1, targets). The last line serves unseen levels."""
    smoothing: Floats | float

    def places(self, x: Floats) -> Ints:
        return _places(x[:, self.column], len(self.means) - 1)

    def names(self, given: Columns) -> list[str]:
        """The names of the columns that it makes."""
        name, count = given.feature_names[self.column], self.means.shape[1]
        shares = [f"share of class {code + 1} by {name}" for code in range(count)]
        return shares if count > 1 else [f"mean target by {name}"]

    def explain(self, equation: Equation, given: Columns) -> Equation:
        """With a term for each level in place of the columns that it makes."""
        names = self.names(given)
        used = {place: term for place, term in enumerate(equation.terms) if term.name in names}
        if not used:
            return equation
        means = [
            np.clip(self.means[:-1, names.index(term.name)], *(term.limits or (-np.inf, np.inf)))
            for term in used.values()
        ]
        levels = [Term(given.feature_names[self.column], own) for own in given.levels[self.column]]
        return equation.substituted(list(used), levels, np.zeros(len(used)), np.array(means))


@saved_as("target-means")
@dataclass(frozen=True, eq=False)
class TargetMeans(FittedStep):
    categories: tuple[EncodedCategory, ...]
    folds: int

    def transform(self, x: Floats) -> Floats:
        return self._with(x, [each.means[each.places(x)] for each in self.categories])

    def training_rows(self, rows: Rows) -> Rows:
        if not self.categories:
            return rows
        targets, folds = target_columns(rows), inner_folds(rows, self.folds)
        encoded, names = [], []
        for category in self.categories:
            places, count = category.places(rows.x), len(category.means) - 1
            # Rows that no fold tests, as the earliest in time, are of an unseen level.
            values = np.tile(category.means[-1], (len(rows), 1))
            for train, test in folds:
                totals = _Totals.of(places[train], count, targets[train], rows.weights[train])
                values[test] = totals.smoothed_means(category.smoothing)[places[test]]
            encoded.append(values)
            names += category.names(rows.columns)
        kept = rows.columns.take(self._kept(rows.x))
        return replace(
            rows, x=self._with(rows.x, encoded), columns=kept.plus(Columns.numbers(names))
        )

    def explain(self, equation: Equation, given: Columns) -> Equation:
        for category in self.categories:
            equation = category.explain(equation, given)
        return equation

    def _kept(self, x: Floats) -> Ints:
        return np.delete(np.arange(x.shape[1]), [each.column for each in self.categories])

    def _with(self, x: Floats, encoded: list[Floats]) -> Floats:
        return np.hstack([x.take(self._kept(x), axis=1), *encoded]) if encoded else x


@dataclass(frozen=True, eq=False)
class _Totals:
    """By level, with a last line for the rows that have none."""

    weights: Floats
    """(levels + 1, 1)."""
    sums: Floats
    """(levels + 1, targets)."""

    @classmethod
    def of(cls, places: Ints, levels: int, targets: Floats, weights: Floats) -> _Totals:
        sums = [np.bincount(places, weights * own, levels + 1) for own in (1, *targets.T)]
        return cls(np.column_stack(sums[:1]), np.column_stack(sums[1:]))

    def smoothed_means(self, smoothing: Floats | float) -> Floats:
        overall = self.sums.sum(axis=0) / self.weights.sum()
        means: Floats = (self.sums + smoothing * overall) / (self.weights + smoothing)
        means[-1] = overall
        return means

    def best_smoothing(self, total_squares: Floats) -> Floats | float:
        """Variance within levels over that between, by one-way analysis of variance."""
        seen = self.weights[:, 0] > 0
        sizes, rows, levels = self.weights[seen], self.weights.sum(), seen.sum()
        if not 1 < levels < rows:
            return 1.0
        overall = self.sums.sum(axis=0) / rows
        explained = (sizes * np.square(self.sums[seen] / sizes - overall)).sum(axis=0)
        within = np.maximum(total_squares - explained, 0) / (rows - levels)
        typical_size = (rows - np.square(sizes).sum() / rows) / (levels - 1)
        between = (explained / (levels - 1) - within) / typical_size
        ratio = np.divide(within, between, out=np.full_like(within, rows), where=between > 0)
        return np.asarray(np.clip(ratio, 1e-6, rows))


def target_columns(rows: Rows) -> Floats:
    """(rows, targets): the number itself, or 0/1 columns of classes."""
    y = rows.y[:, np.newaxis]
    if rows.classes:
        y = y == (np.arange(rows.classes) if rows.classes > 2 else 1)
    return np.asarray(y, dtype=np.float64)


def _places(codes: Floats, levels: int) -> Ints:
    return np.asarray(np.fmin(codes, levels).astype(np.intp))
