"""The best split of every node on one level of a tree, from running sums.

Within a node, scale the weights to sum to 1, and the targets (for classes, their 0/1 columns) to
mean 0 and total variance 1. Cut after some row, where the weights so far sum to W and the weighted
targets to S. The two sides' means are S/W and −S/(1 − W), so the cut removes the share
‖S‖²/(W(1 − W)) of the node's variance. The variance of 0/1 columns is the Gini impurity.

S returns to 0 at the end of each node, so one running sum serves all nodes laid end to end.
Neither W nor S can pass 1, so they are summed in fixed point: integers add several times faster
than floats do, and give the same total in any order.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tui_eval.api import Bools, Floats, Ints, Rows, chunks
from tui_eval_builtin.families.nonlinear.targets import target_columns

EQUAL_GAINS = 1e-9
NO_CUT = -1.0
CELLS_IN_CACHE = 15_000
_ONE = 2**60
_LEAST_BALANCE = 1e-14
_TINY = 1e-300
_Term = TypeVar("_Term", bound=np.generic)


@dataclass(frozen=True, eq=False)
class SortedRows:
    """A training part presorted by each column, which trees reuse under any weights."""

    values: Floats
    """(columns, rows)"""
    order: Ints
    """(columns, rows): the rows by rising value."""
    has_ties: Bools
    """Whether each column repeats a value."""
    targets: Floats
    """(1, rows) numbers, or (classes, rows) of 0 and 1."""

    @classmethod
    def of(cls, rows: Rows) -> SortedRows:
        values = np.ascontiguousarray(rows.x.T)
        order = np.argsort(values, axis=1)
        rising = np.take_along_axis(values, order, axis=1)
        has_ties = (rising[:, 1:] == rising[:, :-1]).any(axis=1)
        return cls(values, order, has_ties, target_columns(rows))

    @property
    def distinct_targets(self) -> Floats:
        """The target columns to split on.

        With two classes, one of the two 0/1 columns is enough.
        """
        return self.targets[1:] if len(self.targets) == 2 else self.targets


@dataclass(frozen=True, eq=False)
class Cuts:
    """The best split of each node of a level."""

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
        self._least_share = (min_leaf - 1e-3) * _ONE / totals if min_leaf > 1 else None
        terms = [shares, *self._residuals(rows, shares)]
        self._terms = np.empty((len(terms), len(weights)), np.int64)
        for by_row, term in zip(self._terms, terms, strict=True):
            by_row[rows] = (term * float(_ONE)).astype(np.int64)

    def best_cuts(self, preference: Ints) -> Cuts:
        """Of equal gains, takes the column that is first in `preference`, then the lowest cut."""
        order, starts = self._order, self._starts
        columns, size = order.shape
        gains = np.empty(order.shape)
        for some in chunks(columns, size, CELLS_IN_CACHE):
            self._score_columns(some, gains[some])
        gains[:, self._ends] = NO_CUT
        best = np.maximum.reduceat(gains, starts, axis=1)
        enough = best.max(axis=0) - EQUAL_GAINS
        chosen = preference[(best[preference] >= enough).argmax(axis=0)]
        cells = (chosen * size).repeat(self._sizes) + np.arange(size)
        good = (gains.take(cells) >= self._spread(enough)).nonzero()[0]
        left_sizes = good[good.searchsorted(starts)] - starts + 1
        return Cuts(chosen, left_sizes * (enough > NO_CUT), order.take(cells))

    def _residuals(self, rows: Ints, shares: Floats) -> Floats:
        """The standardised targets times their weights."""
        residuals = self._table.distinct_targets.take(rows, axis=1)
        residuals -= self._spread(residuals[:, self._starts])  # Keeps digits under an offset.
        residuals -= self._spread(np.add.reduceat(residuals * shares, self._starts, axis=1))
        weighted: Floats = residuals * shares
        variance = np.add.reduceat(weighted * residuals, self._starts, axis=1).sum(axis=0)
        weighted /= self._spread(np.sqrt(variance + _TINY))
        return weighted

    def _score_columns(self, columns: slice, gains: Floats) -> None:
        lines, table = self._order[columns], self._table
        shares = along(lines[:1] if self._equal_weights else lines, self._terms[0])
        shares[:, self._starts[1:]] -= _ONE
        left = _running_sums(shares)
        targets = [_running_sums(along(lines, term)) for term in self._terms[1:]]
        write_gains(left, targets, float(_ONE), gains)
        if self._least_share is not None:
            np.copyto(gains, NO_CUT, where=np.minimum(left, _ONE - left) < self._least_share)
        if table.has_ties[columns].any():
            values = table.values[columns]
            rising = values.take(lines + values.shape[1] * np.arange(len(lines))[:, None])
            np.copyto(gains[:, :-1], NO_CUT, where=rising[:, 1:] == rising[:, :-1])

    def _spread(self, by_node: Floats) -> Floats:
        return by_node.repeat(self._sizes, axis=-1)


def write_gains(left: Floats, targets: Sequence[Floats], total: float, gains: Floats) -> None:
    """‖S‖²/(W(1 − W)), from the running sums of weights and targets, where `total` stands for 1."""
    np.square(targets[0], out=gains)
    for sums in targets[1:]:
        gains += np.square(sums)
    balance = total - left
    balance *= left
    # Against a single number, `clip` is several times faster than `maximum`.
    gains /= balance.clip(_LEAST_BALANCE * total**2, np.inf, out=balance)


def along(lines: Ints, by_row: NDArray[_Term]) -> NDArray[_Term]:
    # No index is out of range, and `take` is twice as fast when it does not check for one.
    return by_row.take(lines, mode="clip")


def _running_sums(terms: Ints) -> Floats:
    return terms.cumsum(axis=1).astype(np.float64)
