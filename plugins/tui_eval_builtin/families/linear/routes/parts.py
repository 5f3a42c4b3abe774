"""Training parts in batches that can share sums, recognised from the splits alone."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from tui_eval.api import Block, Floats, Ints, chunks
from tui_eval_builtin.families.linear.algebra.moments import row_chunks
from tui_eval_builtin.shared_fits import places_by

Design: TypeAlias = Callable[[Ints | slice], Floats]
"""Some rows of a matrix that may be too large to hold."""
_COUNT_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Parts(ABC):
    splits: Ints
    """Their places in the block."""

    def __len__(self) -> int:
        return len(self.splits)

    @abstractmethod
    def take(self, which: list[int]) -> Self: ...

    @abstractmethod
    def grams(self, design: Design, width: int) -> Floats:
        """A′WA for each part."""

    @abstractmethod
    def _places(self, order: Ints) -> Ints:
        """(4, parts): where in `order` a part's first, two middle and last rows are."""

    def summary(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Each part's lowest, median and highest known value; 0 where it has none."""
        order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        places = self._places(order)
        low, below, above, high = np.append(values[order], 0)[places] * (places[0] < len(order))
        return low, (below + above) / 2, high

    def fills(self, block: Block) -> Floats:
        """`Block.fills` for each part."""
        fills = np.zeros((len(self), block.x.shape[1]))
        for column in block.gappy_columns:
            fills[:, column] = self.summary(block.x[:, column])[1]
        return fills


@dataclass(frozen=True, eq=False)
class Folds(Parts):
    """Training parts of a partition: each lacks a few rows, and no row is left out of two."""

    left_out: list[Ints]
    rows: int

    def take(self, which: list[int]) -> Folds:
        return Folds(self.splits[which], [self.left_out[part] for part in which], self.rows)

    def grams(self, design: Design, width: int) -> Floats:
        """Sums the other folds' matrices. Subtracting one from the total would lose digits."""
        left_out = np.concatenate(self.left_out)
        if all(len(rows) == 1 for rows in self.left_out):
            single = design(left_out)
            own = single[:, :, None] * single[:, None, :]
        else:
            own = np.array([_gram(design, width, rows) for rows in self.left_out])
        grams = np.empty_like(own)
        grams[0] = _gram(design, width, np.delete(np.arange(self.rows), left_out))
        for part in range(1, len(own)):
            np.add(grams[part - 1], own[part - 1], out=grams[part])
        for part in range(len(own) - 1, 0, -1):
            grams[part - 1] += own[part]
            own[part - 1] += own[part]
        return grams

    def _places(self, order: Ints) -> Ints:
        owners = np.full(self.rows, -1)
        sizes = [len(rows) for rows in self.left_out]
        owners[np.concatenate(self.left_out)] = np.repeat(np.arange(len(self)), sizes)
        owners = owners[order]
        holes = np.flatnonzero(owners >= 0)
        holes = holes[np.argsort(owners[holes], kind="stable")]
        owners = owners[holes]
        # The k-th remaining row is k places on, plus one for each hole with at most k before it.
        before = holes - (np.arange(len(holes)) - np.searchsorted(owners, owners))
        ranks = _ranks(len(order) - np.bincount(owners, minlength=len(self)))
        skipped = [np.bincount(owners[before <= k[owners]], minlength=len(self)) for k in ranks]
        return ranks + np.array(skipped)


@dataclass(frozen=True, eq=False)
class Samples(Parts):
    """Training parts as vectors of row weights, as for the bootstrap."""

    counts: Floats

    def take(self, which: list[int]) -> Samples:
        return Samples(self.splits[which], self.counts[which])

    def grams(self, design: Design, width: int) -> Floats:
        if width > min(len(self), 100):
            return np.array([_gram(design, width, np.flatnonzero(w), w) for w in self.counts])
        # With each row's pairwise products laid flat, one matrix product gives every sample's sums.
        first, second = np.triu_indices(width)
        sums = np.zeros((len(self), len(first)))
        for chunk in chunks(self.counts.shape[1], len(first), _COUNT_CELLS):
            columns = np.ascontiguousarray(design(chunk).T)
            sums += self.counts[:, chunk] @ (columns[first] * columns[second]).T
        pair = np.empty((width, width), dtype=np.intp)
        pair[first, second] = pair[second, first] = np.arange(len(first))
        return sums.take(pair, axis=1)

    def _places(self, order: Ints) -> Ints:
        counts = self.counts.take(order, axis=1)
        reached = np.cumsum(counts, axis=1)
        return np.array([(reached <= k[:, None]).sum(axis=1) for k in _ranks(counts.sum(axis=1))])


def batches(block: Block, most: int) -> Iterator[Parts]:
    """The block's splits in order, as folds where they are, and at most `most` at a time."""
    start = 0
    while start < len(block):
        parts: Parts = folds(block, start, most)
        if len(parts) < 2:
            parts = samples(block, start, most)
        yield parts
        start += len(parts)


def folds(block: Block, start: int, most: int) -> Folds:
    """As many splits from `start` on as are folds of one partition."""
    left_out: list[Ints] = []
    taken = np.zeros(len(block.y), dtype=bool)
    for place in range(start, min(start + most, len(block))):
        split = block.splits[place]
        rows = split.test
        if split.train is not None or rows is None or len(rows) > 1:
            counts = block.counts(place)
            if counts.max() > 1:
                break
            rows = np.flatnonzero(counts == 0)
        if taken[rows].any():
            break
        taken[rows] = True
        left_out.append(rows)
    return Folds(start + np.arange(len(left_out)), left_out, len(block.y))


def samples(block: Block, start: int, most: int) -> Samples:
    """As many splits from `start` on as have weights that fit in memory together."""
    most = min(most, max(1, _COUNT_CELLS // len(block.y)))
    splits = range(start, min(start + most, len(block)))
    return Samples(np.array(splits), np.array([block.counts(s) for s in splits], dtype=float))


def weighted(design: Design, block: Block) -> Design:
    """The design whose plain sums of products are this one's under the study's weights."""
    if (weights := block.weights) is None:
        return design
    return lambda rows: design(rows) * np.sqrt(weights[rows, None])


def equal_fills(fills: Floats) -> list[list[int]]:
    """The parts in groups that fill their gaps alike, and so share a design."""
    return places_by(list(fills), lambda row: row.tobytes())


def _ranks(count: Ints | Floats) -> Ints:
    return np.array([0 * count, (count - 1) // 2, count // 2, count - 1], dtype=np.intp)


def _gram(design: Design, width: int, rows: Ints, weights: Floats | None = None) -> Floats:
    gram = np.zeros((width, width))
    for chunk in row_chunks(len(rows), width):
        piece = design(rows[chunk])
        if weights is not None:
            piece = piece * np.sqrt(weights[rows[chunk], None])
        gram += piece.T @ piece
    return gram
