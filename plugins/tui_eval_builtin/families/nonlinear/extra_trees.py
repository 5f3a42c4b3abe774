"""Extremely randomised trees."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tui_eval.api import (
    DataShape,
    Floats,
    GridModel,
    Ints,
    Rows,
    Scaling,
    Targets,
    Traits,
    option,
    saved_as,
)
from tui_eval_builtin.ensembles.prefixes import at_sizes
from tui_eval_builtin.families.nonlinear.scikit_models import TargetUnits, in_all_classes
from tui_eval_builtin.families.nonlinear.targets import renumbered
from tui_eval_builtin.families.nonlinear.trees.plain_tree import PlainTree
from tui_eval_builtin.shared_fits import GridFamily, fit_groups


@dataclass(frozen=True, kw_only=True)
class ExtraTrees(GridFamily):
    """Extra-trees: many deep trees with random thresholds, averaged.

    Every tree sees all the rows. A node draws one threshold at random in each of some columns, and
    takes the best of those cuts. The mean of the trees is smoother than a random forest, and
    quicker to fit. It needs little tuning, though a larger min-leaf helps on a noisy target.

    Source: Geurts, Ernst and Wehenkel (2006), Extremely randomized trees.

    French: arbres extrêmement aléatoires.
    """

    size: int = option(100, minimum=1, maximum=100_000, simpler="lower", help="Trees")
    min_leaf: int = option(1, minimum=1, simpler="higher", help="Fewest rows in a leaf")
    columns: float | None = option(
        None,
        above=0,
        maximum=1,
        help="Share of the columns that a node tries; none is √columns for classes, else all",
    )

    def traits(self) -> Traits:
        return Traits(output="probabilities", memorises=self.min_leaf == 1)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        # One size, as for a forest. The least leaf bounds the memory that the trees take.
        size = 100 if data.rows <= 30_000 else 50
        return f"size={size} min-leaf={1 + data.rows // 10_000}"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        # scikit-learn's trees work in single precision, in which an offset would erase a column.
        scaling = Scaling.of(rows.x, rows.weights)
        z = np.asfortranarray(scaling.apply(rows.x), np.float32)
        rows, units = TargetUnits.standardise(rows)
        # In a small node several cuts tie. Without rounding, the last digits would pick one, and
        # those differ between processors.
        y, seen = renumbered(replace(rows, y=rows.y.round(9)))

        def fit(alike: Sequence[Self]) -> GridModel:
            largest = max(alike, key=lambda each: each.size)
            trees = list(largest._grow(z, y, len(seen), rows))
            sizes = [each.size for each in alike]
            return _Trees(scaling, trees, sizes, seen, rows.classes, units)

        return fit_groups(grid, lambda each: (each.min_leaf, each.columns), fit)

    def _grow(
        self, z: NDArray[np.float32], y: Targets, classes_seen: int, rows: Rows
    ) -> Iterator[PlainTree]:
        import sklearn
        from sklearn.tree import ExtraTreeClassifier, ExtraTreeRegressor

        # On 0 and 1, squared error ranks cuts as Gini does, without the checks of class labels.
        tree = (ExtraTreeClassifier if classes_seen > 2 else ExtraTreeRegressor)(
            max_features=self.columns or ("sqrt" if classes_seen else 1.0),
            min_samples_leaf=self.min_leaf,
        )
        seeds = np.random.RandomState(rows.seed).randint(2**31 - 1, size=self.size)
        with sklearn.config_context(skip_parameter_validation=True):
            for tree.random_state in seeds:
                weights = _thinned(rows.weights, tree.random_state) if rows.weighted else None
                yield PlainTree.of_decision_tree(tree.fit(z, y, weights, check_input=False))


def _thinned(weights: Floats, seed: int) -> Floats:
    """One tree's weights, right on average. A light row is left out of most trees.

    In a leaf of its own, a row would otherwise count fully whatever its weight.
    """
    relative = weights / weights.mean()
    is_kept = np.random.default_rng(seed).random(len(weights)) < relative
    return np.asarray(is_kept * np.maximum(relative, 1))


@saved_as("extra-trees")
@dataclass(frozen=True, eq=False)
class _Trees(GridModel):
    """Fitted trees, of which each size averages the first."""

    scaling: Scaling
    trees: Sequence[PlainTree]
    sizes: Sequence[int]
    seen: Ints
    classes: int
    units: TargetUnits

    def predict(self, x: Floats) -> Floats:
        totals = at_sizes(self._running_totals(self.scaling.apply(x)), self.sizes)
        return np.stack([self._read(t / size) for t, size in zip(totals, self.sizes, strict=True)])

    def _running_totals(self, z: Floats) -> Iterator[Floats]:
        with np.errstate(over="ignore"):  # An infinite value falls on the right side of every cut.
            z = np.ascontiguousarray(z, np.float32)
        total: Floats = np.zeros((1, len(z)))
        for tree in self.trees:
            total = total + tree.predict(z).T
            yield total

    def _read(self, means: Floats) -> Floats:
        if not self.classes:
            return self.units.restore(means[:, 0])
        shares = np.hstack([1 - means, means]) if len(self.seen) == 2 else means
        return in_all_classes(shares, self.seen, self.classes)
