"""Decision stumps refitted under many sets of row weights, for boosting.

The gains are those of `tree_splits`. With a single node that holds every row, the places where a
cut is allowed never change, and there are no nodes to keep apart. What is left for each new set of
weights is a running sum of the weights and one of each target, along the sorted columns. They
go in pairs, as complex numbers, so that one pass gathers and adds two.
"""

import numpy as np
from numpy.typing import NDArray

from tui_eval.api import Floats, Ints, chunks
from tui_eval_builtin.families.nonlinear.trees.growth import CutTree, grow, halfway
from tui_eval_builtin.families.nonlinear.trees.plain_tree import PlainTree
from tui_eval_builtin.families.nonlinear.trees.splits import (
    CELLS_IN_CACHE,
    EQUAL_GAINS,
    NO_CUT,
    SortedRows,
    along,
    write_gains,
)


class Stumps:
    def __init__(self, table: SortedRows) -> None:
        self._table = table
        self._rising = np.take_along_axis(table.values, table.order, axis=1)
        no_cut = np.diff(self._rising, append=self._rising[:, -1:]) == 0
        self._forbidden = np.flatnonzero(no_cut)
        self._batches = chunks(len(no_cut), no_cut.shape[1], CELLS_IN_CACHE)
        self._targets = table.distinct_targets - table.distinct_targets[:, :1]
        self._can_cut = bool(self._targets.any() and not no_cut.all())
        self._gains = np.empty(table.order.shape)

    def fit(self, weights: Floats, seed: int) -> CutTree:
        table = self._table
        if not (self._can_cut and weights.all()):
            return grow(table, weights, [1], 1, seed)
        column, last_left = self._best_cut(weights / weights.sum(), seed)
        low, high = self._rising[column, last_left : last_left + 2]
        goes_left = table.values[column] <= low
        in_node = np.array([weights, weights * goes_left, weights * ~goes_left])
        tree = PlainTree(
            columns=np.array([column, 0, 0]),
            thresholds=np.array([halfway(low, high), np.inf, np.inf]),
            children=np.array([[1, 2], [1, 1], [2, 2]]),
            values=(table.targets @ in_node.T / in_node.sum(axis=1)).T,
            depth=1,
        )
        return CutTree(tree, [1])

    def _best_cut(self, shares: Floats, seed: int) -> tuple[int, int]:
        order, gains = self._table.order, self._gains
        residuals = self._targets - (self._targets @ shares)[:, None]
        weighted = residuals * shares
        terms = weighted / np.sqrt(np.vdot(weighted, residuals))
        pairs = _in_pairs(np.vstack([shares, terms]))
        for some in self._batches:
            gathered = (along(order[some], pair) for pair in pairs)
            sums = (each.cumsum(axis=1, out=each) for each in gathered)
            left, *targets = (part for each in sums for part in (each.real, each.imag))
            write_gains(left, targets, 1.0, gains[some])
        gains.put(self._forbidden, NO_CUT)
        best = gains.max(axis=1)
        enough = best.max() - EQUAL_GAINS
        columns: Ints = np.flatnonzero(best >= enough)
        if len(columns) > 1:
            preference = np.random.default_rng(seed).permutation(len(best))
            columns = preference[best[preference] >= enough]
        return int(columns[0]), int((gains[columns[0]] >= enough).argmax())


def _in_pairs(terms: Floats) -> NDArray[np.complex128]:
    pairs = terms[::2].astype(np.complex128)
    pairs.imag[: len(terms) // 2] = terms[1::2]
    return pairs
