"""Growing a tree level by level, on rows that were sorted once.

A split depends only on the rows of its node, its depth and the seed. So the top levels of a deep
tree are exactly the shallower tree, and one tree serves every depth. Sending rows left or right
keeps their order, so nothing is sorted again, even under new weights.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from tui_eval.api import Bools, Floats, GridModel, Ints, saved_as
from tui_eval_builtin.families.nonlinear.trees.plain_tree import PlainTree
from tui_eval_builtin.families.nonlinear.trees.splits import Cuts, Level, SortedRows


@dataclass(frozen=True, eq=False)
class Nodes:
    """The nodes of one level of a tree, or of all its levels concatenated."""

    means: Floats
    """(targets, nodes): the mean, or each class's share."""
    columns: Ints
    thresholds: Floats
    """A higher value goes right. Infinite for a leaf."""
    lefts: Ints
    """The left child, which the right one follows. A leaf names itself."""

    @classmethod
    def leaves(cls, means: Floats, first: int) -> Nodes:
        size = means.shape[1]
        return cls(
            means, np.zeros(size, np.intp), np.full(size, np.inf), np.arange(first, first + size)
        )

    def tree(self, depth: int) -> PlainTree:
        rights = self.lefts + (self.lefts != np.arange(len(self.lefts)))
        children = np.column_stack([self.lefts, rights])
        return PlainTree(self.columns, self.thresholds, children, self.means.T, depth)


@saved_as("cut-tree")
@dataclass(frozen=True, eq=False)
class CutTree(GridModel):
    """A fitted tree that predicts as if truncated at each of `depths`."""

    tree: PlainTree
    depths: Sequence[int]

    def predict(self, x: Floats) -> Floats:
        descent = zip(range(max(self.depths) + 1), self.tree.descend(x), strict=False)
        reached = {depth: at for depth, at in descent if depth in self.depths}
        means = self.tree.values.T.take([reached[depth] for depth in self.depths], axis=1)
        return means[0] if len(means) == 1 else means.transpose(1, 2, 0)


def grow(
    table: SortedRows, weights: Floats, depths: Sequence[int | None], min_leaf: int, seed: int
) -> CutTree:
    """The tree at each of `depths`, where None is no limit. Rows of weight 0 take no part."""
    limit = None if None in depths else max(filter(None, depths))
    rng = np.random.default_rng(seed)
    order = table.order if weights.all() else _those(table.order, (weights > 0).take(table.order))
    line, sizes = order[0], np.array([order.shape[1]])
    levels: list[Nodes] = []
    node_count = 0
    for depth in count():
        means, splittable = _summarise(table, weights, line, sizes, min_leaf)
        levels.append(nodes := Nodes.leaves(means, node_count))
        node_count += len(sizes)
        if depth == limit or not splittable.any():
            break
        parents: Ints = np.flatnonzero(splittable)
        if depth:
            order, parents = _partition(order, line, sizes, splittable, len(weights))
        sizes = sizes[parents]
        level = Level(table, weights, order, sizes, min_leaf)
        cuts = level.best_cuts(preference=rng.permutation(len(order)))
        is_cut = cuts.left_sizes > 0
        if not is_cut.any():
            break
        parents = parents[is_cut]
        nodes.columns[parents] = cuts.columns[is_cut]
        nodes.thresholds[parents] = _thresholds(table, cuts, sizes)[is_cut]
        nodes.lefts[parents] = node_count + 2 * np.arange(len(parents))
        line = cuts.line[is_cut.repeat(sizes)]
        sizes = np.array([cuts.left_sizes, sizes - cuts.left_sizes]).T[is_cut].ravel()
    fields = zip(*(vars(nodes).values() for nodes in levels), strict=True)
    tree = Nodes(*(np.concatenate(field, axis=-1) for field in fields)).tree(depth)
    return CutTree(tree, [min(wanted or depth, depth) for wanted in depths])


def _summarise(
    table: SortedRows, weights: Floats, line: Ints, sizes: Ints, min_leaf: int
) -> tuple[Floats, Bools]:
    """The means of nodes whose rows lie end to end in `line`, and which are worth splitting."""
    starts = sizes.cumsum() - sizes
    weights, targets = weights.take(line), table.targets.take(line, axis=1)
    totals = np.add.reduceat(weights, starts)
    means = np.add.reduceat(targets * weights, starts, axis=1) / totals
    lowest = np.minimum.reduceat(targets, starts, axis=1)
    mixed = (np.maximum.reduceat(targets, starts, axis=1) > lowest).any(axis=0)
    return np.where(mixed, means, lowest), mixed & ((min_leaf == 1) | (totals >= 2 * min_leaf))


def _partition(
    order: Ints, line: Ints, sizes: Ints, splittable: Bools, rows: int
) -> tuple[Ints, Ints]:
    """`order` for the splittable children, left ones first, and their numbers in that order."""
    left, right = 1, 2
    sides = splittable.astype(np.int8)
    sides[1::2] *= right
    side_of_row = np.zeros(rows, np.int8)
    side_of_row[line] = sides.repeat(sizes)
    side = side_of_row.take(order)
    order = np.concatenate([_those(order, side == left), _those(order, side == right)], axis=1)
    return order, np.concatenate([np.flatnonzero(sides == left), np.flatnonzero(sides == right)])


def _those(order: Ints, chosen: Bools) -> Ints:
    return order.compress(chosen.ravel()).reshape(len(order), -1)


def _thresholds(table: SortedRows, cuts: Cuts, sizes: Ints) -> Floats:
    first_right = sizes.cumsum() - sizes + cuts.left_sizes
    low = table.values[cuts.columns, cuts.line[first_right - 1]]
    high = table.values[cuts.columns, cuts.line[first_right]]
    return halfway(low, high)


def halfway(low: Floats, high: Floats) -> Floats:
    """The threshold between two values. One just halfway goes left, however its units round."""
    middle = low + (high - low) * (0.5 + 1e-9)
    middle += 2 * np.spacing(np.abs(middle))
    return np.asarray(np.where(middle < high, middle, low))
