"""Predicting a row whose level is new, in a category where empty cells are a level of their own.

A model has to put such a row somewhere, and often puts it with the empty level, which sorts first
and may be very unlike the others. So the row gets the mean of the predictions for the known
levels, weighted by their shares of the training rows.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from tui_eval._core.data.dataset import Feature
from tui_eval._core.support.arrays import Floats, Ints

_MOST_PREDICTIONS = 32
"""For one row. With more levels than this, an even sample of them stands for all."""


def level_shares(x: Floats, features: Sequence[Feature], counts: Ints) -> dict[str, Floats]:
    """For each category with an empty level, its levels' shares of rows counted `counts` times."""
    shares = {}
    for feature, columns in _with_an_empty_level(features):
        sizes: Floats | Ints
        if feature.coded:
            codes = x[:, columns.start].astype(np.intp)
            sizes = np.bincount(codes + 1, counts, len(feature.levels or ()) + 1)[1:]
        else:
            sizes = counts @ x[:, columns]
        shares[feature.name] = sizes / sizes.sum()
    return shares


def averaging_new_levels(
    predict: Callable[[Floats], Floats],
    x: Floats,
    features: Sequence[Feature],
    shares: Mapping[str, Floats],
) -> Floats:
    """`predict(x)`, but for rows with a new level. Levels that `shares` lacks count equally."""
    values, categories = predict(x), list(_with_an_empty_level(features))
    if not categories:
        return values
    is_new = np.column_stack(
        [x[:, own.start] < 0 if f.coded else ~x[:, own].any(axis=1) for f, own in categories]
    )
    if is_new.any():
        values = values.copy()
    for pattern in np.unique(is_new[is_new.any(axis=1)], axis=0):
        rows = (is_new == pattern).all(axis=1)
        new = [categories[place] for place in np.flatnonzero(pattern)]
        values[rows] = _mean_over_levels(predict, x[rows], new, shares)
    return values


def _mean_over_levels(
    predict: Callable[[Floats], Floats],
    x: Floats,
    categories: Sequence[tuple[Feature, slice]],
    shares: Mapping[str, Floats],
) -> Floats:
    # Each category's levels lie side by side from 0 to 1, as wide as their shares. One sweep along
    # that line gives every level its share, without trying every combination of levels.
    ends = []
    for feature, _ in categories:
        own = np.cumsum(shares.get(feature.name, np.ones(len(feature.levels or ()))))
        ends.append(own / own[-1])
    edges = np.unique(np.concatenate([[0.0], *ends]))
    if len(edges) > _MOST_PREDICTIONS + 1:
        edges = np.linspace(0, 1, _MOST_PREDICTIONS + 1)
    parts = []
    for middle, width in zip((edges[:-1] + edges[1:]) / 2, np.diff(edges), strict=True):
        for (feature, columns), own in zip(categories, ends, strict=True):
            level = own.searchsorted(middle)
            x[:, columns] = level if feature.coded else np.arange(feature.width) == level
        parts.append(width * predict(x))
    return np.asarray(sum(parts))


def _with_an_empty_level(features: Sequence[Feature]) -> Iterator[tuple[Feature, slice]]:
    start = 0
    for feature in features:
        if feature.levels and "" in feature.levels:
            yield feature, slice(start, start + feature.width)
        start += feature.width
