"""One search for the nearest rows, which serves every k.

The distances of a shortlist are computed from differences, and sorted. Rows at one distance share
their places: each of those places holds their mean target. The prediction for k is the running
mean of the first k places, so it does not depend on the order of the rows.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, GridModel, Ints, Rows, Scaling, chunks, saved_as
from tui_eval_builtin.families.nonlinear.neighbours.screen import Screen
from tui_eval_builtin.families.nonlinear.targets import target_columns
from tui_eval_builtin.magnitudes import is_extreme

_EQUAL_DISTANCES = 1e-9
_CELLS, _CELLS_IN_CACHE = 600_000, 15_000
_FEWEST_QUERIES = 32


@saved_as("knn-points")
@dataclass(frozen=True, eq=False)
class Points:
    """The distinct training rows."""

    z: Floats
    counts: Floats
    sums: Floats
    """(targets, points): the sum of the copies' `votes`."""
    of_row: Ints
    screen: Screen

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
        return cls(z, counts, sums, of_row, Screen.of(z))

    def batches(self, queries: int) -> list[slice]:
        return chunks(queries, len(self.z), max(_CELLS, _FEWEST_QUERIES * len(self.z)))

    def distances(
        self, queries: Floats, query: Ints, point: Ints, stretch: Floats | None = None
    ) -> Floats:
        """The squared distance of each pair, with each query's columns multiplied by `stretch`."""
        squares = np.empty(len(query))
        for some in chunks(len(query), self.z.shape[1], _CELLS_IN_CACHE):
            gaps = self.z.take(point[some], axis=0)
            gaps -= queries.take(query[some], axis=0)
            if stretch is not None:
                gaps *= stretch.take(query[some], axis=0)
            squares[some] = np.einsum("ij,ij->i", gaps, gaps)
        return squares


def votes(rows: Rows) -> Floats:
    """(targets, rows): what each row adds to a mean. Weighted rows add their weight too, last."""
    targets = target_columns(rows)
    return np.vstack([targets * rows.weights, rows.weights]) if rows.weighted else targets


def running_means(
    query: Ints, distances: Floats, counts: Floats, sums: Floats, ks: Ints, weighted: bool
) -> Floats:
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
    if weighted:
        totals = totals[:-1] / totals[-1]
        return np.asarray(totals[0].T if len(totals) == 1 else totals.T)
    # Rounding keeps equal votes equal where a tie has shared them out in thirds.
    return np.asarray((totals[0] / ks).T if len(sums) == 1 else (totals.round(9) / ks).T)


@saved_as("neighbours")
@dataclass(frozen=True, eq=False)
class Neighbours(GridModel):
    scaling: Scaling
    points: Points
    ks: Ints
    weighted: bool = False

    @classmethod
    def of(cls, rows: Rows, ks: Sequence[int], scale: bool) -> Neighbours:
        if max(ks) > len(rows):
            raise ValueError(
                f"k={max(ks):,} is more than the {len(rows):,} rows of a training part. "
                "Use a smaller k."
            )
        scaling = Scaling.of(rows.x, rows.weights)
        if not scale:
            varies = np.isfinite(scaling.scale)
            # Dividing all columns by the same number changes no row's neighbours.
            widest = scaling.scale.max(where=varies, initial=0)
            scaling = Scaling(
                scaling.centre, np.where(varies, widest if is_extreme(widest) else 1, np.inf)
            )
        points = Points.of(scaling.apply(rows.x), votes(rows))
        return cls(scaling, points, np.array(ks), rows.weighted)

    def predict(self, x: Floats) -> Floats:
        points, z = self.points, self.scaling.apply(x)
        answers = []
        for batch in points.batches(len(z)):
            query, point = points.screen.shortlist(z[batch], int(self.ks.max()))
            distances = points.distances(z[batch], query, point)
            counts, sums = points.counts[point], points.sums.take(point, axis=1)
            answers.append(running_means(query, distances, counts, sums, self.ks, self.weighted))
        return np.concatenate(answers, axis=1)
