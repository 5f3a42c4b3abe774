"""The best subset of each size, by branch and bound.

A node has decided the first columns. It holds R, the triangular factor of the undecided ones and y
once the kept ones are projected out (Gatu and Kontoghiorghes 2006). Keeping the next column strips
the first row and column; dropping it strips the column, and rotations restore the triangle. The
last entry, squared, is the RSS with every undecided column kept. Nothing below the node beats that,
so a node that cannot improve on any size in its reach is cut. Thousands of nodes advance together.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bools, Floats, Ints, chunks
from tui_eval_builtin.families.linear.algebra.factors import ALIASED
from tui_eval_builtin.families.linear.algebra.moments import CACHE_CELLS

_MOST_WORK = 3e8
"""Cells of R to visit before giving up."""
_TIE = 1e-12


def best_subsets(factor: Floats, sizes: Ints) -> list[Ints]:
    """The columns to keep for each size, from R of [Z, y]. A size stops at the rank of Z."""
    lengths = np.linalg.norm(factor, axis=0)
    factor = factor / np.where(lengths > 0, lengths, 1)
    order, rank = _greedy_order(factor)
    sizes = np.minimum(sizes, rank)
    root = np.zeros((len(order) + 1, len(order) + 1, 1))
    ordered = np.linalg.qr(factor[:, [*order, -1]], mode="r")
    root[: len(ordered), :, 0] = ordered

    records = _Records(len(order), sizes)
    stack = [_Nodes(root, np.zeros((len(order), 1), dtype=bool))]
    records.try_leading(stack[0])
    work = 0
    while stack:
        nodes = stack.pop()
        nodes = nodes.take(records.worth_branching(nodes))
        if not nodes.factors.size:
            continue
        work += nodes.factors.size
        if work > _MOST_WORK:
            raise ValueError(
                f"the search among {len(order)} columns for the best {sizes.max()} is too long; "
                "lower size, choose fewer --features, or use lasso"
            )
        dropped = nodes.dropping()
        records.try_leading(dropped)
        stack += dropped.joined(nodes.keeping()).in_batches()
    return [np.sort(order[records.members[size]]) for size in sizes]


def _greedy_order(factor: Floats) -> tuple[Ints, int]:
    """Forward selection, and the rank. With strong columns first, most branches are cut early."""
    columns, target = factor[:, :-1].copy(), factor[:, -1]
    order: list[int] = []
    while (gains := _gains(columns, target)).max() >= 0:
        order.append(int((gains >= gains.max() - _TIE).argmax()))
        unit = columns[:, order[-1]] / np.linalg.norm(columns[:, order[-1]])
        columns -= np.outer(unit, unit @ columns)
        target = target - unit * (unit @ target)
    return np.array(order + [j for j in range(columns.shape[1]) if j not in order]), len(order)


def _gains(columns: Floats, target: Floats) -> Floats:
    """How much each column alone would lower the RSS; −∞ for an aliased one."""
    squares = np.square(columns).sum(axis=0)
    products = (columns * target[:, None]).sum(axis=0)
    return np.where(squares > ALIASED**2, products**2 / squares.clip(min=ALIASED**2), -np.inf)


@dataclass(frozen=True, eq=False)
class _Nodes:
    """Nodes of one depth, along the last axis."""

    factors: Floats
    kept: Bools

    @property
    def undecided(self) -> int:
        return len(self.factors) - 1

    @property
    def depth(self) -> int:
        return len(self.kept) - self.undecided

    def take(self, which: Bools) -> _Nodes:
        return _Nodes(self.factors.compress(which, axis=-1), self.kept.compress(which, axis=-1))

    def joined(self, other: _Nodes) -> _Nodes:
        return _Nodes(np.dstack([self.factors, other.factors]), np.hstack([self.kept, other.kept]))

    def in_batches(self) -> list[_Nodes]:
        pieces = chunks(self.kept.shape[1], len(self.factors) ** 2, 2 * CACHE_CELLS)
        return [_Nodes(self.factors[..., piece], self.kept[:, piece]) for piece in pieces]

    def keeping(self) -> _Nodes:
        kept = self.kept.copy()
        kept[self.depth] = True
        return _Nodes(self.factors[1:, 1:], kept).take(np.abs(self.factors[0, 0]) > ALIASED)

    def dropping(self) -> _Nodes:
        factors = self.factors[:, 1:].copy()
        for row in range(self.undecided):
            upper, lower = factors[row, row:], factors[row + 1, row:]
            length = np.hypot(upper[0], lower[0])
            nothing = length == 0
            length += nothing
            cosine, sine = upper[0] / length + nothing, lower[0] / length
            upper[:], lower[:] = cosine * upper + sine * lower, cosine * lower - sine * upper
        return _Nodes(factors[:-1], self.kept)


class _Records:
    """The best subset yet of each size, with its RSS as a share of the total."""

    def __init__(self, columns: int, sizes: Ints) -> None:
        self._largest = sizes.max()
        self._rss = np.full(columns + 2, -np.inf)
        self._rss[sizes[sizes > 0]] = np.inf
        self.members = np.zeros((columns + 1, columns), dtype=bool)

    def try_leading(self, nodes: _Nodes) -> None:
        """Tries the kept columns with the first one, two, ... of the undecided."""
        rss = np.cumsum(np.square(nodes.factors[:0:-1, -1]), axis=0)[::-1]
        aliased = np.abs(np.diagonal(nodes.factors).T[:-1]) <= ALIASED
        rss[np.logical_or.accumulate(aliased, axis=0)] = np.inf
        sizes = nodes.kept.sum(axis=0) + np.arange(1, nodes.undecided + 1)[:, None]
        self._record(nodes, rss, sizes, np.tri(nodes.undecided, dtype=bool))

    def worth_branching(self, nodes: _Nodes) -> Bools:
        """The nodes that might beat a record. Those one column short are settled here."""
        kept = nodes.kept.sum(axis=0)
        reach = np.arange(len(nodes.kept))[:, None] + np.arange(1, nodes.undecided)
        worst = self._rss.take(reach, mode="clip").max(axis=1, initial=-np.inf)
        hopeful = np.square(nodes.factors[-1, -1]) < worst[kept] - _TIE
        if (nearly_full := hopeful & (kept + 1 == self._largest)).any():
            last = nodes.take(nearly_full)
            target = last.factors[:, -1]
            rss = np.square(target).sum(axis=0) - _gains(last.factors[:, :-1], target)
            sizes = np.full(rss.shape, self._largest)
            self._record(last, rss, sizes, np.eye(nodes.undecided, dtype=bool))
        return np.asarray(hopeful & ~nearly_full)

    def _record(self, nodes: _Nodes, rss: Floats, sizes: Ints, additions: Bools) -> None:
        """rss[a, n] is that of node n's kept columns with the undecided ones in additions[a]."""
        better = rss < self._rss[sizes] - _TIE
        for size in np.unique(sizes[better]):
            contenders = np.where(sizes == size, rss, np.inf)
            addition, node = np.argwhere(contenders <= contenders.min() + _TIE)[0]
            self._rss[size] = rss[addition, node]
            self.members[size] = np.r_[nodes.kept[: nodes.depth, node], additions[addition]]
