"""The feature matrix, with one-hot categories."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.support import limits
from tui_eval._core.support.arrays import Floats, Ints, chunks
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.resources import available_memory
from tui_eval._data.table import quoted


def feature_matrix(
    features: Sequence[Feature], values: Sequence[NDArray[Any]], rows: Ints
) -> Floats:
    """`values` holds, for each feature and every row of the table, a number or a level's position.

    A position of -1 leaves all of a category's 0/1 columns at zero. A text has a line of codes.
    """
    widths = [feature.width for feature in features]
    _check_size(features, widths, len(rows))
    x = np.zeros((len(rows), sum(widths)))
    starts = np.cumsum([0, *widths])[:-1]
    # Writing down a column is only quick while its rows stay in the processor's cache.
    for part in chunks(len(rows), min(len(features), 500), budget=200_000):
        block, taken = x[part], rows[part]
        for feature, start, column in zip(features, starts, values, strict=True):
            cells = column[taken]
            if feature.words:
                block[:, start : start + feature.words] = cells
            elif feature.levels is None or feature.coded:
                block[:, start] = cells
            else:
                known = np.flatnonzero(cells >= 0)
                block[known, start + cells[known]] = 1
    return x


def without_codes(dataset: Dataset) -> Dataset:
    """The dataset for models that take no codes.

    A many-level category becomes 0/1 columns if the study names it, and is left out otherwise.
    """
    unnamed = dict(dataset.left_out)
    if all(feature.name in unnamed for feature in dataset.features if feature.coded):
        return dataset.without_many_levels()
    ends = np.cumsum([feature.width for feature in dataset.features])
    features, values = [], []
    for feature, block in zip(dataset.features, np.hsplit(dataset.x, ends[:-1]), strict=True):
        if not feature.levels:
            values.append(block if feature.words else block[:, 0])
        elif feature.name in unnamed:
            continue
        else:
            values.append(block[:, 0].astype(np.intp) if feature.coded else block.argmax(axis=1))
        features.append(replace(feature, coded=False))
    x = feature_matrix(features, values, np.arange(len(dataset)))
    return replace(dataset, features=tuple(features), x=x)


def _check_size(features: Sequence[Feature], widths: list[int], rows: int) -> None:
    needed, free = 8 * rows * sum(widths), available_memory()
    if sum(widths) > limits.COLUMNS:
        excess = f"; the limit is {limits.COLUMNS:,}"
    elif needed > free:
        excess = f", which need {needed / 2**30:.1f} GB of memory; {free / 2**30:.1f} GB are free"
    else:
        return
    widest = features[int(np.argmax(widths))]
    advice = "Keep fewer rows or columns."
    if widest.levels and not widest.coded:
        advice = f"{quoted(widest.name)} alone has {len(widest.levels):,} levels: leave it out."
    message = f"The features make {sum(widths):,} columns of {rows:,} rows{excess}. {advice}"
    raise InputError(message, "features")
