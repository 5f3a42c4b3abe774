"""Polynomials of every degree on any splits, from each training part's sums of products.

A least-squares fit depends on the span of its terms, not on their basis, so the basis of all rows
serves every part. From a part's Gram matrix, Gram–Schmidt gives the triangular T that makes the
terms orthonormal, and each degree's fit is a partial sum of its columns. Parts that fill their gaps
alike share their sums.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from tui_eval.api import Block, Bools, Family, Floats, Ints
from tui_eval_builtin.families.all_rows import filled
from tui_eval_builtin.families.linear.algebra.factors import WORST_CONDITION
from tui_eval_builtin.families.linear.bases.monomials import Monomials
from tui_eval_builtin.families.linear.routes.layout import lay_out, refit_each
from tui_eval_builtin.families.linear.routes.parts import Parts, batches, equal_fills, weighted
from tui_eval_builtin.families.linear.routes.shared_sums import WIDEST, most_parts
from tui_eval_builtin.families.linear.solvers.polynomial_fit import nested_fits

_ROUNDING = 1e-13
"""The share of a term's sum of squares that can be left when earlier terms span it exactly."""


def predict_polynomials(grid: Sequence[Family], degrees: Ints, block: Block) -> Iterator[Floats]:
    width = len(_basis(block, block.fills(0)[None], degrees)) + 1
    if width > min(len(block.y), WIDEST):
        yield from refit_each(grid, block)
        return
    for parts in batches(block, most_parts(len(grid), width)):
        yield from _predict(grid, degrees, block, parts)


def _basis(block: Block, fills: Floats, degrees: Ints) -> Monomials:
    """A basis that suits every value that a column takes, under any of these fills."""
    usable = block.columns.without_first_levels()
    x = filled(block.x, fills[0])
    if len(block.gappy_columns):
        is_gappy = np.isin(np.arange(x.shape[1]), block.gappy_columns)
        x = np.vstack([x, np.where(is_gappy, np.unique(fills, axis=0), x[0])])
    return Monomials.of(x[:, usable], block.columns.take(usable), int(degrees.max()))


def _predict(grid: Sequence[Family], degrees: Ints, block: Block, parts: Parts) -> Iterator[Floats]:
    usable = block.columns.without_first_levels()
    fills = parts.fills(block)
    basis = _basis(block, fills, degrees)
    middle = np.median(block.y)

    def design(rows: Ints | slice, fills: Floats) -> Floats:
        x = block.x[rows]
        return basis.expand((filled(x, fills) if len(block.gappy_columns) else x)[..., usable])

    def table(rows: Ints | slice, fills: Floats) -> Floats:
        return np.column_stack([design(rows, fills), block.y[rows] - middle])

    width = len(basis) + 1
    sums = np.empty((len(parts), width, width))
    for group in equal_fills(fills):
        own = weighted(partial(table, fills=fills[group[0]]), block)
        sums[group] = parts.take(group).grams(own, width)
    whitening, sound = _orthonormalise(sums[:, :-1, :-1])
    if not np.diagonal(whitening, axis1=1, axis2=2).all():
        sound &= _spans_the_columns(block, parts, usable)
    effects = (sums[:, -1:, :-1] @ whitening)[:, 0]
    coefficients = nested_fits(whitening, effects, basis.counts(degrees))
    coefficients[..., 0] += middle

    def predict(some: slice, rows: Ints | slice, out: Floats) -> None:
        np.matmul(coefficients[some], design(rows, fills[some, None]).mT, out=out)

    return lay_out(grid, block, parts.splits, predict, width, sound)


def _orthonormalise(grams: Floats) -> tuple[Floats, Bools]:
    """Each part's T, with zeros for an aliased term, and whether it can be trusted."""
    transposed = np.zeros(grams.shape)
    sizes = np.diagonal(grams, axis1=1, axis2=2).clip(min=grams[:, :1, 0])
    for term in range(grams.shape[1]):
        earlier = transposed[:, :term, :term]
        overlaps = grams[:, term, None, :term] @ earlier.mT
        transposed[:, term, :term] = -(overlaps @ earlier)[:, 0]
        transposed[:, term, term] = 1
        left = grams[:, term, term] - np.square(overlaps).sum(axis=(1, 2))
        length = np.sqrt(np.where(left > _ROUNDING * sizes[:, term], left, np.inf))
        transposed[:, term] /= length[:, None]
    conditions = np.square(transposed) @ sizes[..., None]
    return transposed.mT, np.all(conditions < WORST_CONDITION, axis=(1, 2))


def _spans_the_columns(block: Block, parts: Parts, usable: Bools) -> Bools:
    """Which parts would find the same terms aliased in their own basis.

    One that lacks a category's first level drops another, and one that is squeezed into a corner of
    a column's range sees real terms as rounding error.
    """
    spans = np.ones(len(parts), dtype=bool)
    for column in np.flatnonzero(~usable | ~block.columns.is_level):
        values = block.x[:, column]
        low, _, high = parts.summary(values)
        if usable[column]:
            whole = np.fmax.reduce(values) - np.fmin.reduce(values)
            spans &= (high == low) | (high - low > whole / 10)
        else:
            spans &= high > 0
    return spans
