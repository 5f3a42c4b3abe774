"""Gradient-boosted trees."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval.api import DataShape, Floats, GridModel, Ints, Rows, Traits, option, saved_as
from tui_eval_builtin.ensembles.prefixes import at_sizes
from tui_eval_builtin.families.nonlinear.scikit_models import (
    TargetUnits,
    classes_seen,
    fit_quietly,
    probabilities,
)
from tui_eval_builtin.families.nonlinear.trees.plain_tree import PlainTree
from tui_eval_builtin.families.nonlinear.trees.ranks import OnRanks
from tui_eval_builtin.shared_fits import GridFamily, fit_groups

_COLUMN_SEARCHES = 250_000
"""The default grid's limit on rounds × columns × trees in a round."""
_MOST_BINS = 255


@dataclass(frozen=True, kw_only=True)
class GradientBoosting(GridFamily):
    """Gradient boosting: small trees that each mend the errors so far.

    F ← F + rate·tree, where each tree, of depth 3, takes a Newton step on the squared error or
    the log-loss. It is often the most accurate family on large tables. A lower rate needs more
    trees and usually ends a little better; too many trees overfit.

    Source: Friedman (2001), Greedy function approximation: a gradient boosting machine.

    French: boosting de gradient.
    """

    size: int = option(100, minimum=1, maximum=100_000, simpler="lower", help="Rounds of trees")
    rate: float = option(0.1, above=0, simpler="lower", help="Share of each tree that is added")

    def traits(self) -> Traits:
        return Traits(output="probabilities", memorises=self.size * self.rate >= 10)

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        def fit_each_rate(ranked: Rows) -> GridModel:
            return fit_groups(grid, lambda each: each.rate, lambda alike: _Stages.of(alike, ranked))

        return OnRanks.fit(fit_each_rate, rows)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        trees = data.classes if data.classes > 2 else 1
        rounds = _COLUMN_SEARCHES // (trees * max(data.columns, 1))
        if data.rows * trees <= 20_000 and rounds >= 1_000:
            return "rate=0.03,0.1 size=10,25,50,100,200"
        sizes = [size for size in (10, 25, 50, 100) if size <= rounds] or [5]
        return f"rate=0.3 size={','.join(map(str, sizes))}"


@saved_as("boosted-stages")
@dataclass(frozen=True, eq=False)
class _Stages(GridModel):
    """Fitted rounds of trees. None depends on later ones, so each size is a prefix."""

    start: Floats
    rounds: Sequence[Sequence[PlainTree]]
    """One tree each, or one for each of more than two classes."""
    sizes: Sequence[int]
    seen: Ints
    classes: int
    units: TargetUnits

    @classmethod
    def of(cls, grid: Sequence[GradientBoosting], rows: Rows) -> _Stages:
        from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

        sizes = [candidate.size for candidate in grid]
        rows, units = TargetUnits.standardise(rows)
        kind = HistGradientBoostingClassifier if rows.classes else HistGradientBoostingRegressor
        booster = kind(
            max_iter=max(sizes),
            learning_rate=grid[0].rate,
            max_depth=3,
            # Bins beyond the rows would stay empty, yet be cleared and summed at every node.
            max_bins=min(_MOST_BINS, max(len(rows), 2)),
            min_samples_leaf=5,
            early_stopping=False,
            random_state=rows.seed,
        )
        fit_quietly(booster, rows)
        # scikit-learn has no public way to these trees. A test holds them to its predictions.
        start, grown = booster._baseline_prediction, booster._predictors
        rounds = [[PlainTree.of_histogram_nodes(tree.nodes) for tree in each] for each in grown]
        return cls(start, rounds, sizes, classes_seen(booster), rows.classes, units)

    def predict(self, x: Floats) -> Floats:
        totals = at_sizes(self._running_totals(np.ascontiguousarray(x)), self.sizes)
        return np.stack([self._read(total) for total in totals])

    def _running_totals(self, x: Floats) -> Iterator[Floats]:
        total = self.start.T
        for trees in self.rounds:
            total = total + np.array([tree.predict(x) for tree in trees])
            yield total

    def _read(self, total: Floats) -> Floats:
        if self.classes:
            return probabilities(total, self.seen, self.classes)
        return self.units.restore(total[:, 0])
