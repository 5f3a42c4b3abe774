"""The sums that least squares needs, for one training part or a stack of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import Bools, Floats, Rows, Scaling, chunks, saved_as
from tui_eval_builtin.magnitudes import has_extreme_column

CACHE_CELLS = 250_000
"""About as many numbers as stay in the processor's cache from one pass to the next."""


def row_chunks(rows: int, width: int) -> list[slice]:
    """Slices of rows that fit in the cache, yet are tall enough for fast matrix products."""
    return chunks(rows, width, max(CACHE_CELLS, 4 * min(width, 2_000) ** 2))


def times_design(coefficients: Floats, expand: Callable[[Floats], Floats], x: Floats) -> Floats:
    """(..., rows): each set of coefficients times `expand(x)`, which is never held whole."""
    products = np.empty((*coefficients.shape[:-1], len(x)))
    for chunk in row_chunks(len(x), coefficients.shape[-1]):
        products[..., chunk] = coefficients @ expand(x[chunk]).T
    return products


@saved_as("exact-scaling")
@dataclass(frozen=True, eq=False)
class ExactScaling(Scaling):
    """A scaling with the mean in two parts, as one float rounds it under a huge offset."""

    remainder: Floats
    """The mean less `centre`."""

    def apply(self, x: Floats) -> Floats:
        standardised = x - self.centre
        standardised -= self.remainder
        standardised /= self.scale
        return standardised


@dataclass(frozen=True, eq=False, kw_only=True)
class Moments:
    """Sums of products of standardised columns Z under row weights W. Leading axes are parts."""

    total: Floats
    """The sum of the weights."""
    centre: Floats
    scale: Floats
    """Infinite for a column that is constant or left out."""
    mean: Floats
    """The target's mean."""
    gram: Floats
    """Z′WZ."""
    cross: Floats
    """Z′Wy."""

    @classmethod
    def from_sums(cls, sums: Floats, usable: Bools | bool = True) -> Moments:
        """From A′WA, where A = [1, x, y]."""
        total = sums[..., 0, 0]
        means = sums[..., 0, 1:] / total[..., None]
        scatter = sums[..., 1:, 1:] - sums[..., 1:, :1] * means[..., None, :]
        variance = np.diagonal(scatter, axis1=-2, axis2=-1)[..., :-1] / total[..., None]
        scale = np.sqrt(np.where(usable & (variance > 0), variance, np.inf))
        return cls(
            total=total,
            centre=means[..., :-1],
            scale=scale,
            mean=means[..., -1],
            gram=scatter[..., :-1, :-1] / (scale[..., None] * scale[..., None, :]),
            cross=scatter[..., :-1, -1] / scale,
        )


def moments_of(rows: Rows, usable: Bools | bool = True) -> tuple[Moments, Scaling, float]:
    """A training part's moments, the scaling of its columns and the mean of its target."""
    if has_extreme_column(rows.x):
        scaling = scaling_of(rows, usable)
        moments, _, mean = moments_of(replace(rows, x=scaling.apply(rows.x)), usable)
        return moments, scaling, mean
    # Measuring from near the mean keeps digits under a huge offset, and makes a constant exactly 0.
    reached = np.cumsum(rows.weights)
    typical = rows.x[np.searchsorted(reached, np.linspace(0.01, 0.99, 50) * reached[-1])]
    centre = typical[0] + np.mean(typical - typical[0], axis=0)
    mean = target_mean(rows)
    sums = sum(piece.T @ piece for piece in weighted_pieces(rows, centre, mean))
    moments = Moments.from_sums(np.asarray(sums), usable)
    return moments, ExactScaling(centre, moments.scale, moments.centre), mean


def scaling_of(rows: Rows, usable: Bools | bool = True) -> Scaling:
    """Standardises the usable columns, and turns the others into 0."""
    scaling = Scaling.of(rows.x, rows.weights)
    remainder = rows.weights @ (rows.x - scaling.centre) / rows.weights.sum()
    return ExactScaling(scaling.centre, np.where(usable, scaling.scale, np.inf), remainder)


def target_mean(rows: Rows) -> float:
    return float(rows.y[0] + np.average(rows.y - rows.y[0], weights=rows.weights))


def weighted_pieces(rows: Rows, centre: Floats, mean: Floats | float) -> Iterator[Floats]:
    """√W·[1, x − centre, y − mean], a few rows at a time."""
    width = rows.x.shape[1] + 2
    for chunk in row_chunks(len(rows), width):
        piece = np.empty((chunk.stop - chunk.start, width))
        piece[:, 0] = 1
        np.subtract(rows.x[chunk], centre, out=piece[:, 1:-1])
        piece[:, -1] = rows.y[chunk] - mean
        if (rows.weights[chunk] != 1).any():
            piece *= np.sqrt(rows.weights[chunk, None])
        yield piece
