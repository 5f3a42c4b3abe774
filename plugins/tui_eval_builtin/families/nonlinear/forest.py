"""Random forests."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval.api import (
    DataShape,
    Family,
    Floats,
    GridModel,
    Ints,
    Model,
    Rows,
    Traits,
    option,
    saved_as,
)
from tui_eval_builtin.ensembles.bagging import Bagging
from tui_eval_builtin.families.nonlinear.scikit_models import (
    TargetUnits,
    classes_seen,
    in_all_classes,
)
from tui_eval_builtin.families.nonlinear.trees.plain_tree import PlainTree
from tui_eval_builtin.families.nonlinear.trees.ranks import OnRanks
from tui_eval_builtin.shared_fits import GridFamily

_MOST_LEAVES = 10_000


@dataclass(frozen=True, kw_only=True)
class Forest(GridFamily):
    """Random forest: many deep trees, each seeing part of the data.

    Each tree grows on a bootstrap sample, and each node chooses among a few columns drawn at
    random: √columns for classes, a third of them for numbers. The trees vote, or are averaged.
    It is a strong first try on most tables and needs no tuning: more trees only steady it.

    Source: Breiman (2001), Random Forests.

    French: forêt aléatoire.
    """

    size: int = option(100, minimum=1, maximum=100_000, simpler="lower", help="Trees")

    def traits(self) -> Traits:
        return Traits(output="probabilities", memorises=True)

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        bagged = [Bagging(base=_RandomTree(), size=forest.size) for forest in grid]
        return OnRanks.fit(lambda ranked: Bagging.fit_grid(bagged, ranked), rows)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        # One size: more trees never do harm, so a smaller forest could only win by luck.
        return f"size={100 if data.rows <= 5_000 else 50 if data.rows <= 30_000 else 20}"


@saved_as("unfitted-forest-tree")
@dataclass(frozen=True)
class _RandomTree(Family):
    sampling_weights = True

    def traits(self) -> Traits:
        return Traits(output="probabilities", weights=True)

    def fit(self, rows: Rows) -> Model:
        import sklearn
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

        rows, units = TargetUnits.standardise(rows)
        tree = (DecisionTreeClassifier if rows.classes else DecisionTreeRegressor)(
            max_features="sqrt" if rows.classes else 1 / 3,
            min_samples_leaf=1 + len(rows) // _MOST_LEAVES,
            random_state=rows.seed,
        )
        with sklearn.config_context(skip_parameter_validation=True):
            tree.fit(rows.x.astype(np.float32), rows.y, rows.weights, check_input=False)
        return _FittedTree(
            PlainTree.of_decision_tree(tree), classes_seen(tree), rows.classes, units
        )


@saved_as("forest-tree")
@dataclass(frozen=True, eq=False)
class _FittedTree(Model):
    tree: PlainTree
    seen: Ints
    classes: int
    units: TargetUnits

    def predict(self, x: Floats) -> Floats:
        means = self.tree.predict(x.astype(np.float32))
        if self.classes:
            return in_all_classes(means, self.seen, self.classes)
        return self.units.restore(means[:, 0])
