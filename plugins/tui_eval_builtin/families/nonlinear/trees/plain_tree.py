"""A fitted tree as plain arrays, whether we grew it or scikit-learn did."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tui_eval.api import Floats, Ints, saved_as


@saved_as("tree")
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
        (leaves,) = deque(self.descend(x), maxlen=1)
        return self.values[leaves]

    def descend(self, x: Floats) -> Iterator[Ints]:
        """The node that each row has reached at each depth, from 0."""
        at = np.zeros(len(x), np.intp)
        yield at
        if self.depth:  # All rows are at the root, which is all that a stump has.
            at = self.children[0].take(x[:, self.columns[0]] > self.thresholds[0])
            yield at
        if self.depth > 1:
            cells, row_starts = x.ravel(), np.arange(len(x)) * x.shape[1]
            for _ in range(self.depth - 1):
                values = cells.take(row_starts + self.columns.take(at))
                at = self.children.take(2 * at + (values > self.thresholds.take(at)))
                yield at
