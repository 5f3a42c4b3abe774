"""A scikit-learn tree as plain arrays, as its own objects do not load in its other versions.

`tree_growth.CutTree` is the tree that we grow ourselves, which has a prediction at every depth.
Saved models hold both classes, so neither can take the other's layout.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from tui_eval.api import Floats, Ints


@dataclass(frozen=True, eq=False)
class PlainTree:
    columns: Ints
    thresholds: Floats
    """A higher value goes right."""
    children: Ints
    """(nodes, 2): left and right. A leaf names itself."""
    values: Floats
    depth: int

    @classmethod
    def of_decision_tree(cls, estimator: Any) -> PlainTree:
        tree = estimator.tree_
        children = np.column_stack([tree.children_left, tree.children_right])
        return cls._of(tree.feature, tree.threshold, children, tree.value[:, 0], tree.max_depth)

    @classmethod
    def of_histogram_nodes(cls, nodes: Any) -> PlainTree:
        children = np.column_stack([nodes["left"], nodes["right"]])
        depth = nodes["depth"].max()
        return cls._of(
            nodes["feature_idx"], nodes["num_threshold"], children, nodes["value"], depth
        )

    @classmethod
    def _of(
        cls, columns: Ints, thresholds: Floats, children: Ints, values: Floats, depth: int
    ) -> PlainTree:
        children = children.astype(np.intp)
        leaves = np.flatnonzero(children[:, 0] <= 0)
        children[leaves] = leaves[:, np.newaxis]
        return cls(np.maximum(columns, 0), thresholds.copy(), children, values.copy(), int(depth))

    def predict(self, x: Floats) -> Floats:
        cells, row_starts = x.ravel(), np.arange(len(x)) * x.shape[1]
        at = np.zeros(len(x), np.intp)
        for _ in range(self.depth):
            goes_right = cells.take(row_starts + self.columns.take(at)) > self.thresholds.take(at)
            at = self.children.take(2 * at + goes_right)
        return self.values[at]
