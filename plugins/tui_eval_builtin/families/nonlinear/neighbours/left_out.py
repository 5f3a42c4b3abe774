"""Leave-one-out for nearest neighbours, from one search of all rows.

Leaving out row i changes only two things. First, each column's variance: with z standardised on
all N rows, it is multiplied by N/(N − 1)·(1 − zᵢ²/(N − 1)). So that split's distances are those of
all rows with the columns stretched, and its neighbours lie within (greatest stretch/least stretch)²
of the unstretched squared reach. Second, the medians that fill gaps. They take few distinct values,
and splits that agree on them share a search. Under weights, N is their sum over that of row i.
"""

from collections.abc import Iterator

import numpy as np

from tui_eval.api import Block, Floats, Ints, Rows
from tui_eval_builtin.families.all_rows import all_rows
from tui_eval_builtin.families.linear.routes.parts import Folds, equal_fills
from tui_eval_builtin.families.nonlinear.neighbours.search import Neighbours, running_means, votes

_LEAST_VARIANCE_LEFT = 0.01


def predict_left_out(block: Block, parts: Folds, ks: list[int], scale: bool) -> dict[int, Floats]:
    """Predictions by split, less the splits whose row holds nearly all of a column's variance."""
    answers: dict[int, Floats] = {}
    lone, fills = np.concatenate(parts.left_out), parts.fills(block)
    for places in equal_fills(fills):
        rows = all_rows(block, fills[places[0]])
        splits = np.array(places)
        for served, predicted in _search(rows, lone[splits], ks, scale):
            answers.update(zip(splits[served].tolist(), predicted.swapaxes(0, 1), strict=True))
    return answers


def _search(rows: Rows, lone: Ints, ks: list[int], scale: bool) -> Iterator[tuple[Ints, Floats]]:
    """Indices into `lone`, in batches, with the predictions for those rows."""
    neighbours = Neighbours.of(rows, ks, scale)
    points, z = neighbours.points, neighbours.scaling.apply(rows.x[lone])
    others = rows.weights.sum() / rows.weights[lone, None] - 1
    variance_left = 1 - np.square(z) / others if scale else np.ones_like(z)
    safe = np.flatnonzero(variance_left.min(axis=1) >= _LEAST_VARIANCE_LEFT)
    for batch in points.batches(len(safe)):
        served = safe[batch]
        queries, left = z[served], variance_left[served]
        widening = left.max(axis=1) / left.min(axis=1)
        query, point = points.screen.shortlist(queries, max(ks) + 1, widening)
        distances = points.distances(queries, query, point, left**-0.5)
        counts, sums = points.counts[point], points.sums.take(point, axis=1)
        itself = np.flatnonzero(point == points.of_row[lone[served]][query])
        counts[itself] -= 1
        sums[:, itself] -= votes(rows.take(lone[served]))
        kept = counts > 0
        pairs = query[kept], distances[kept], counts[kept], sums[:, kept]
        yield served, running_means(*pairs, neighbours.ks, rows.weighted)
