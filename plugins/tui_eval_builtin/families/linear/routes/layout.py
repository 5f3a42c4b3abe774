"""Concatenates the predictions of many splits, in chunks that stay in the cache."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

import numpy as np

from tui_eval.api import Block, Bools, Family, Floats, Ints, chunks, refit
from tui_eval_builtin.families.linear.algebra.moments import CACHE_CELLS, row_chunks

Predict: TypeAlias = Callable[[slice, Ints | slice, Floats], object]
"""Given some of the splits, and rows that are (splits, rows) or the same slice for all, it fills
its last argument, (splits, candidates, rows)."""


def lay_out(
    grid: Sequence[Family], block: Block, splits: Ints, predict: Predict, width: int, sound: Bools
) -> Iterator[Floats]:
    """Yields the predictions of these splits, laid out as `predict_splits` must.

    `width` is how many cells `predict` needs for each row. A split that is not `sound` is refitted
    instead.
    """
    asked = [block.asked(split) for split in splits.tolist()]
    for count, alike in groupby(range(len(asked)), lambda part: len(asked[part])):
        parts = list(alike)
        for chunk in chunks(len(parts), count * max(len(grid), width), 2 * CACHE_CELLS):
            some = slice(parts[0] + chunk.start, parts[0] + chunk.stop)
            predicted = np.empty((len(grid), some.stop - some.start, count))
            by_split = predicted.swapaxes(0, 1)
            rows = None if block.all_rows else np.array(asked[some])
            for piece in row_chunks(count, width):
                predict(some, piece if rows is None else rows[:, piece], by_split[..., piece])
            for odd in np.flatnonzero(~sound[some]):
                by_split[odd] = refit(grid, block, int(splits[some][odd]))
            yield predicted.reshape(len(grid), -1)


def refit_each(grid: Sequence[Family], block: Block) -> Iterator[Floats]:
    """A plain refit on each split, for a block whose splits have nothing to share."""
    return (refit(grid, block, split) for split in range(len(block)))
