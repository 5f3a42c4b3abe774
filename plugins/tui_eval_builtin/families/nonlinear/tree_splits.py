"""The best split of every node on one level of a tree, from running sums.

Within a node, scale the weights to sum to 1, and the targets (for classes, their 0/1 columns) to
mean 0 and total variance 1. Cut after some row, where the weights so far sum to W and the weighted
targets to S. The two sides' means are S/W and −S/(1 − W), so the cut removes the share
‖S‖²/(W(1 − W)) of the node's variance. The variance of 0/1 columns is the Gini impurity.

S returns to 0 at the end of each node, so one running sum serves all nodes laid end to end.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Ints, Rows
from tui_eval_builtin.families.nonlinear.targets import target_columns

_EQUAL_GAINS = 1e-9
_LEAST_BALANCE = 1e-12
_NO_CUT = -1.0
_CELLS_IN_CACHE = 40_000


@dataclass(frozen=True, eq=False)
class SortedRows:
    """What trees need of a training part, whatever its weights."""

    values: Floats
    """(columns, rows)"""
    order: Ints
    """(columns, rows): the rows by rising value."""
    has_ties: list[bool]
    """Whether each column repeats a value."""
    targets: Floats
    """(1, rows) numbers, or (classes, rows) of 0 and 1."""

    @classmethod
    def of(cls, rows: Rows) -> SortedRows:
        values = np.ascontiguousarray(rows.x.T)
        order = np.argsort(values, axis=1)
        rising = np.take_along_axis(values, order, axis=1)
        has_ties = (rising[:, 1:] == rising[:, :-1]).any(axis=1).tolist()
        return cls(values, order, has_ties, target_columns(rows))


@dataclass(frozen=True, eq=False)
class Cuts:
    """One for each node."""

    columns: Ints
    left_sizes: Ints
    """How many rows go left; 0 where the node cannot be cut."""
    line: Ints
    """The nodes' rows, each node's sorted by its own column."""


class Level:
    """Nodes to split. Each line of `order` holds their rows, node by node, sorted by a column."""

    def __init__(
        self, table: SortedRows, weights: Floats, order: Ints, sizes: Ints, min_leaf: int
    ) -> None:
        self._table, self._order, self._sizes = table, order, sizes
        self._ends = sizes.cumsum() - 1
        self._starts = self._ends - sizes + 1
        rows = order[0]
        shares = weights.take(rows)
        self._equal_weights = bool((shares == shares[0]).all())
        totals = self._spread(np.add.reduceat(shares, self._starts))
        shares /= totals
        self._least_share = (min_leaf - 1e-3) / totals if min_leaf > 1 else None
        self._terms = np.empty((1 + len(residuals := self._residuals(rows, shares)), len(weights)))
        self._terms[0, rows] = shares
        self._terms[1:, rows] = residuals

    def best_cuts(self, preference: Ints) -> Cuts:
        """Of equal gains, takes the column that is first in `preference`, then the lowest cut."""
        order, table = self._order, self._table
        step = max(1, _CELLS_IN_CACHE // order.shape[1])
        best = np.empty((len(order), len(self._sizes)))
        for first in range(0, len(order), step):
            some = slice(first, first + step)
            gains = self._gains(order[some])
            for column, column_gains in enumerate(gains, first):
                if table.has_ties[column]:
                    _forbid_ties(column_gains, table.values[column].take(order[column]))
            best[some] = np.maximum.reduceat(gains, self._starts, axis=1)
        enough = best.max(axis=0) - _EQUAL_GAINS
        columns = preference[(best[preference] >= enough).argmax(axis=0)]

        own_column = columns.repeat(self._sizes)
        line = order[own_column, np.arange(order.shape[1])]
        gains = self._gains(line[None])[0]
        _forbid_ties(gains, table.values[own_column, line])
        enough = np.maximum.reduceat(gains, self._starts) - _EQUAL_GAINS
        good = np.flatnonzero(gains >= self._spread(enough))
        left_sizes = good[good.searchsorted(self._starts)] - self._starts + 1
        return Cuts(columns, np.where(enough > _NO_CUT, left_sizes, 0), line)

    def _residuals(self, rows: Ints, shares: Floats) -> Floats:
        """The standardised targets times their weights."""
        targets = self._table.targets
        # Of two classes, one column says all.
        residuals = (targets[1:] if len(targets) == 2 else targets).take(rows, axis=1)
        residuals -= self._spread(residuals[:, self._starts])  # Keeps digits under an offset.
        residuals -= self._spread(np.add.reduceat(residuals * shares, self._starts, axis=1))
        weighted: Floats = residuals * shares
        variance = np.add.reduceat(weighted * residuals, self._starts, axis=1).sum(axis=0)
        weighted /= self._spread(np.sqrt(variance + np.finfo(float).tiny))
        return weighted

    def _gains(self, lines: Ints) -> Floats:
        """The share of its node's variance that a cut after each row removes."""
        shares, first, *others = self._terms
        left = shares.take(lines[:1] if self._equal_weights else lines)
        left[:, self._starts[1:]] -= 1
        left.cumsum(axis=1, out=left)
        balance = 1 - left
        balance *= left
        gains = _squared_sums(first, lines)
        for residuals in others:
            gains += _squared_sums(residuals, lines)
        gains /= np.maximum(balance, _LEAST_BALANCE, out=balance)
        if self._least_share is not None:
            np.copyto(gains, _NO_CUT, where=np.minimum(left, 1 - left) < self._least_share)
        gains[:, self._ends] = _NO_CUT
        return gains

    def _spread(self, by_node: Floats) -> Floats:
        return by_node.repeat(self._sizes, axis=-1)


def _squared_sums(terms: Floats, lines: Ints) -> Floats:
    sums = terms.take(lines)
    sums.cumsum(axis=1, out=sums)
    return np.square(sums, out=sums)


def _forbid_ties(gains: Floats, values: Floats) -> None:
    np.putmask(gains[:-1], values[1:] == values[:-1], _NO_CUT)
