"""The moments of per-row losses, counted in independent units."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.scores.weights import effective_size
from tui_eval._core.support.arrays import CACHE_CELLS, Floats, Ints, chunks, ordinary_unit

_SAMPLE = 64


@dataclass(frozen=True, eq=False, kw_only=True)
class LossSummary:
    """Arrays run over candidates. A unit is a row, a group, or a block of time."""

    mean: Floats
    deviation: Floats
    """The sample deviation over units."""
    skewness: Floats
    units: float
    rows: float
    weighted: bool = False
    """The rows count differently, so `units` and `rows` are their effective numbers."""

    @property
    def standard_error(self) -> Floats:
        return self.deviation / math.sqrt(self.units)

    def moved_to(self, mean: Floats) -> LossSummary:
        """The same losses, scaled to have this mean."""
        ratio = np.divide(mean, self.mean, out=np.ones_like(self.mean), where=self.mean != 0)
        return replace(self, mean=mean, deviation=self.deviation * np.abs(ratio))


def summarise_losses(
    losses: Floats, units: Ints | None, share: float = 1.0, weights: Floats | None = None
) -> LossSummary:
    """Summarises (candidates, rows) losses, given each row's unit where rows are not units.

    `share` is the part of these rows that one repeat tests: repeats do not add units.
    """
    rows = losses.shape[-1]
    if weights is not None and rows:
        return _summarise_weighted(losses, units, share, weights)
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        mean = losses.sum(axis=-1) / rows
        residuals = losses - mean[:, np.newaxis]
        if units is not None and rows:
            # The mean over rows is a ratio of sums over units; these are its linear terms.
            order = np.argsort(units, kind="stable")
            starts = np.flatnonzero(np.diff(units[order], prepend=-1))
            residuals = np.add.reduceat(residuals[:, order], starts, axis=-1) * len(starts) / rows
        count = residuals.shape[-1]
        # The residuals count towards the scale too, as a mean of differences may be 0.
        scale = ordinary_unit(np.abs(mean) + np.abs(residuals[:, :_SAMPLE]).sum(axis=-1))
        if (scale != 1).any():
            residuals /= scale[:, np.newaxis]
        variance, third_moment = np.empty((2, len(mean)))
        for some in chunks(len(mean), count, CACHE_CELLS):
            squares = np.square(residuals[some])
            variance[some] = squares.sum(axis=-1) / count
            third_moment[some] = np.vecdot(squares, residuals[some]) / count
        skewness = third_moment / variance**1.5
        return LossSummary(
            mean=mean,
            deviation=np.sqrt(variance * count / (count - 1)) * scale,
            skewness=np.where(np.isfinite(skewness), skewness, 0.0),
            units=count * share,
            rows=rows * share,
        )


def _summarise_weighted(
    losses: Floats, units: Ints | None, share: float, weights: Floats
) -> LossSummary:
    """By the jackknife: a unit's term is how far the weighted mean moves when it is left out."""
    shares = weights / weights.sum()
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        mean = losses @ shares
        terms = (losses - mean[:, np.newaxis]) * shares
        if units is not None:
            codes = np.unique(units, return_inverse=True)[1]
            shares = np.bincount(codes, shares)
            terms = np.reshape([np.bincount(codes, own) for own in terms], (-1, len(shares)))
        count, size = len(shares), effective_size(shares)
        terms *= (count - 1) / (1 - shares)
        plain = summarise_losses(terms, None)
    return LossSummary(
        mean=mean,
        deviation=plain.standard_error * math.sqrt(size),
        skewness=plain.skewness * math.sqrt(size / count),
        units=size * share,
        rows=effective_size(weights) * share,
        weighted=True,
    )
