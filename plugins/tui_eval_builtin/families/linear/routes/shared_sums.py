"""Ridge, lasso and least squares on any splits, from each training part's sums of products.

These fits see the rows only through A′WA, with A = [1, x, y]: it holds the means and deviations
that standardise the columns, and the normal equations. So folds add up each other's matrices, a row
left out is one product fewer, and a bootstrap sample is a W, all exact under restandardising.

A gap's value f differs between parts. But the filled column is x₀ + f·m, where m marks the gaps and
x₀ is 0 at them. So the sums are taken once with m as a column, and f·m is added to x₀ afterwards.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np

from tui_eval.api import Block, Bools, Family, Floats, Ints
from tui_eval_builtin.families.linear.algebra.moments import Moments
from tui_eval_builtin.families.linear.routes.layout import lay_out, refit_each
from tui_eval_builtin.families.linear.routes.parts import Parts, batches, weighted
from tui_eval_builtin.magnitudes import has_extreme_column

Solve: TypeAlias = Callable[[Moments], tuple[Floats, Bools]]
"""Gives (parts, candidates, columns) slopes on standardised columns, and which parts to trust."""

WIDEST = 1_000
_LEAST_SCATTER = 1e-4
"""With less of its sum of squares left after centring, a column has lost too many digits."""


def most_parts(candidates: int, width: int) -> int:
    """How many parts' sums and coefficients to hold at once."""
    return max(10, 2_000_000 // (width * (width + candidates)))


def predict_from_sums(
    grid: Sequence[Family], block: Block, solve: Solve, *, drop_first_levels: bool = False
) -> Iterator[Floats]:
    if block.x.shape[1] > min(len(block.y), WIDEST) or has_extreme_column(block.x):
        yield from refit_each(grid, block)
        return
    table = _Table(block)
    for parts in batches(block, most_parts(len(grid), table.width)):
        yield from _predict(grid, table, parts, solve, drop_first_levels)


class _Table:
    """[m, 1, x₀, y], measured from a middle value of each column.

    That keeps digits under a huge offset, and makes a nearly constant column mostly exact zeros.
    """

    def __init__(self, block: Block) -> None:
        self.block = block
        self.gaps = len(block.gappy_columns)
        self.width = self.gaps + block.x.shape[1] + 2
        few = slice(None, None, 1 + len(block.y) // 200)
        ordered = np.sort(np.column_stack([block.x[few], block.y[few]]), axis=0)
        middle = np.count_nonzero(~np.isnan(ordered), axis=0) // 2
        self.shift: Floats = np.nan_to_num(ordered[middle, np.arange(len(middle))])

    def __call__(self, rows: Ints | slice) -> Floats:
        return self._whole[rows] if self.block.all_rows else self._build(rows)

    @cached_property
    def _whole(self) -> Floats:
        return self._build(slice(None))

    def _build(self, rows: Ints | slice) -> Floats:
        x = self.block.x[rows]
        table = np.empty((*x.shape[:-1], self.width))
        table[..., self.gaps] = 1
        table[..., -1] = self.block.y[rows] - self.shift[-1]
        shifted = np.subtract(x, self.shift[:-1], out=table[..., self.gaps + 1 : -1])
        if self.gaps:
            missing = np.isnan(shifted)
            table[..., : self.gaps] = missing[..., self.block.gappy_columns]
            shifted[missing] = 0
        return table


def _predict(
    grid: Sequence[Family], table: _Table, parts: Parts, solve: Solve, drop_first_levels: bool
) -> Iterator[Floats]:
    block, gaps = table.block, table.gaps
    gappy = block.gappy_columns
    fills = (parts.fills(block) - table.shift[:-1])[:, None, gappy]
    sums = parts.grams(weighted(table, block), table.width)
    for side in (sums, sums.mT):
        side[..., gaps + 1 + gappy] += side[..., :gaps] * fills
    sums = sums[:, gaps:, gaps:]

    total, linear = sums[:, :1, 0], sums[:, 0, 1:-1]
    squares = np.diagonal(sums, axis1=1, axis2=2)[:, 1:-1]
    precise = np.all(squares - linear**2 / total >= _LEAST_SCATTER * squares, axis=1)
    lightest = 1 if block.weights is None else block.weights.min()
    present = linear + total * table.shift[:-1] > lightest / 2
    moments = Moments.from_sums(sums, ~_first_levels(block, present) if drop_first_levels else True)

    slopes, sound = solve(moments)
    slopes /= moments.scale[:, None]
    intercepts = (table.shift[-1] + moments.mean[:, None, None]) - slopes @ moments.centre[
        ..., None
    ]
    coefficients = np.concatenate([slopes[..., gappy] * fills, intercepts, slopes], axis=-1)

    def predict(some: slice, rows: Ints | slice, out: Floats) -> None:
        np.matmul(coefficients[some], table(rows)[..., :-1].mT, out=out)

    return lay_out(grid, block, parts.splits, predict, table.width, sound & precise)


def _first_levels(block: Block, present: Bools) -> Bools:
    """(parts, columns): the first level of each category that each part shows."""
    feature = block.columns.feature
    earlier: Ints = np.cumsum(present, axis=1) - present
    first: Bools = earlier == earlier[:, np.searchsorted(feature, feature)]
    return block.columns.is_level & first
