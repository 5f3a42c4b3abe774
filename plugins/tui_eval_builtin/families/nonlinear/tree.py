"""Classification and regression trees."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from tui_eval.api import DataShape, Floats, GridModel, Model, Rows, Traits, option
from tui_eval_builtin.families.nonlinear.trees.growth import grow
from tui_eval_builtin.families.nonlinear.trees.splits import SortedRows
from tui_eval_builtin.families.nonlinear.trees.stumps import Stumps
from tui_eval_builtin.shared_fits import Alone, GridFamily, fit_groups

_DEPTH_THAT_MEMORISES = 10


@dataclass(frozen=True, kw_only=True)
class Tree(GridFamily):
    """Decision tree: a few yes-or-no questions about the features.

    Each node is cut on the column and threshold that most reduce the Gini impurity, or the
    squared error. A leaf predicts its rows' class shares, or their mean. Use it for rules that
    people can read, or as the base of an ensemble: alone, a deep tree is unstable.

    Source: Breiman, Friedman, Olshen and Stone (1984), Classification and Regression Trees.

    French: arbre de décision.
    """

    depth: int | None = option(
        None, minimum=1, simpler="lower", help="Most questions on the way to a leaf, or none"
    )
    min_leaf: int = option(1, minimum=1, simpler="higher", help="Fewest rows in a leaf")

    def traits(self) -> Traits:
        deep = self.depth is None or self.depth >= _DEPTH_THAT_MEMORISES
        return Traits(output="probabilities", weights=True, memorises=deep and self.min_leaf == 1)

    def refitter(self, rows: Rows) -> Callable[[Floats, int], Model]:
        table = SortedRows.of(rows)
        if self.depth == self.min_leaf == 1:
            stumps = Stumps(table)
            return lambda weights, seed: Alone(stumps.fit(weights, seed))
        return lambda weights, seed: Alone(grow(table, weights, [self.depth], self.min_leaf, seed))

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        table = SortedRows.of(rows)

        def grow_once(trees: Sequence[Self]) -> GridModel:
            depths = [tree.depth for tree in trees]
            return grow(table, rows.weights, depths, trees[0].min_leaf, rows.seed)

        return fit_groups(grid, lambda tree: tree.min_leaf, grow_once)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        deepest = max(2, math.ceil(math.log2(data.rows)))
        return f"depth=1..{deepest} min-leaf={min(5, 1 + data.rows // 25)}"
