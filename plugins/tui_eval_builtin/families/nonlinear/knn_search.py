"""One search for the nearest rows, which serves every k.

A matrix product gives ‖t‖² − 2q·t, which ranks the training rows t by their distance from a query
q, quickly but with rounding. It only draws up a shortlist, with a margin for that rounding. The
shortlist's distances are then computed from differences, and sorted. Rows at one distance share
their places: each of those places holds their mean target. The prediction for k is the running
mean of the first k places, so it does not depend on the order of the rows.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, GridModel, Ints, Rows, Scaling
from tui_eval_builtin.families.nonlinear.targets import target_columns

_EQUAL_DISTANCES = 1e-9
_CELLS = 300_000
_FEWEST_QUERIES = 32


@dataclass(frozen=True, eq=False)
class Points:
    """The distinct training rows."""

    z: Floats
    counts: Floats
    sums: Floats
    """(targets, points): the sum of the copies' targets, or their count in each class."""
    screen: Floats
    """(columns + 1, points): −2t above ‖t‖²."""
    of_row: Ints

    @classmethod
    def of(cls, z: Floats, targets: Floats) -> Points:
        # Sorting along an arbitrary direction brings copies together.
        order = np.argsort(z @ np.cos(np.arange(z.shape[1])))
        z = z[order]
        is_new = np.r_[True, (z[1:] != z[:-1]).any(axis=1)]
        starts = np.flatnonzero(is_new)
        of_row = np.empty_like(order)
        of_row[order] = is_new.cumsum() - 1
        counts = np.diff(starts, append=len(z)).astype(np.float64)
        z = z[starts]
        sums = np.add.reduceat(targets[:, order], starts, axis=1)
        return cls(z, counts, sums, np.vstack([-2 * z.T, np.vecdot(z, z)]), of_row)

    def batches(self, queries: int) -> list[slice]:
        step = max(_FEWEST_QUERIES, _CELLS // len(self.z))
        return [slice(start, start + step) for start in range(0, queries, step)]

    def shortlist(
        self, queries: Floats, k: int, widening: Floats | float = 1.0
    ) -> tuple[Ints, Ints]:
        """(query, point) pairs, with all points within `widening` × the k-th squared distance."""
        size, columns = self.z.shape
        ranks = np.column_stack([queries, np.ones(len(queries))]) @ self.screen
        # The k-th lowest of some sets' minima is at least the k-th lowest of all, and is cheaper.
        sets = min(size, max(10 * k, size // 64))
        minima = ranks[:, : size - size % sets].reshape(len(queries), -1, sets).min(axis=1)
        last = min(k, sets) - 1
        norms = np.vecdot(queries, queries)
        reach = np.partition(minima, last, axis=1)[:, last] + norms
        rounding = 16 * (columns + 2) * np.finfo(float).eps * (norms + np.abs(reach))
        limit = (reach + rounding) * (widening + 100 * _EQUAL_DISTANCES) - norms
        return np.divmod(np.flatnonzero(ranks <= limit[:, None]), size)

    def distances(
        self, queries: Floats, query: Ints, point: Ints, stretch: Floats | None = None
    ) -> Floats:
        """The squared distance of each pair, with each query's columns multiplied by `stretch`."""
        squares = np.empty(len(query))
        step = 1 + _CELLS // self.z.shape[1]
        for start in range(0, len(query), step):
            some = slice(start, start + step)
            gaps = self.z.take(point[some], axis=0)
            gaps -= queries.take(query[some], axis=0)
            if stretch is not None:
                gaps *= stretch.take(query[some], axis=0)
            squares[some] = np.einsum("ij,ij->i", gaps, gaps)
        return squares


def running_means(query: Ints, distances: Floats, counts: Floats, sums: Floats, ks: Ints) -> Floats:
    """(ks, queries) means or (ks, queries, classes) shares, from pairs in order of their query."""
    lengths = np.bincount(query)
    firsts = lengths.cumsum() - lengths
    is_pair = np.arange(lengths.max()) < lengths[:, None]
    padded = np.full(is_pair.shape, np.inf)
    padded[is_pair] = distances
    order = (padded.argsort(axis=1) + firsts[:, None])[is_pair]
    distances = distances[order]
    opens_tie = np.r_[True, distances[1:] > distances[:-1] * (1 + _EQUAL_DISTANCES)]
    opens_tie[firsts] = True
    tie = opens_tie.cumsum() - 1
    tied_rows = np.bincount(tie, counts[order])
    means = np.array([np.bincount(tie, each[order]) for each in sums]) / tied_rows

    most = ks.max()
    ends = tied_rows.cumsum().astype(np.intp)
    starts = ends - tied_rows.astype(np.intp)
    last_place = (starts[tie[firsts]] + most)[query[opens_tie]]
    places = np.maximum(np.minimum(ends, last_place) - starts, 0)
    totals = means.repeat(places, axis=1).reshape(len(sums), -1, most).cumsum(axis=2)[..., ks - 1]
    # Rounding keeps equal votes equal where a tie has shared them out in thirds.
    return np.asarray((totals[0] / ks).T if len(sums) == 1 else (totals.round(9) / ks).T)


@dataclass(frozen=True, eq=False)
class Neighbours(GridModel):
    scaling: Scaling
    points: Points
    ks: Ints

    @classmethod
    def of(cls, rows: Rows, ks: Sequence[int], scale: bool) -> Neighbours:
        if max(ks) > len(rows):
            raise ValueError(
                f"k={max(ks):,} is more than the {len(rows):,} rows of a training part. "
                "Use a smaller k."
            )
        scaling = Scaling.of(rows.x, rows.weights)
        if not scale:
            scaling = Scaling(scaling.centre, np.where(np.isinf(scaling.scale), np.inf, 1.0))
        return cls(scaling, Points.of(scaling.apply(rows.x), target_columns(rows)), np.array(ks))

    def predict(self, x: Floats) -> Floats:
        points, z = self.points, self.scaling.apply(x)
        answers = []
        for batch in points.batches(len(z)):
            query, point = points.shortlist(z[batch], int(self.ks.max()))
            distances = points.distances(z[batch], query, point)
            counts, sums = points.counts[point], points.sums.take(point, axis=1)
            answers.append(running_means(query, distances, counts, sums, self.ks))
        return np.concatenate(answers, axis=1)
