"""Converting between a dataset's encoded matrix and the file's own columns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.data.variable import Variable
from tui_eval._core.support.arrays import Floats, Ints, read_only


def feature_columns(features: Sequence[Feature]) -> dict[str, tuple[Feature, slice]]:
    """By name, each feature and its columns of the matrix."""
    stops = np.cumsum([feature.width for feature in features]).tolist()
    return {f.name: (f, slice(end - f.width, end)) for f, end in zip(features, stops, strict=True)}


def variables(dataset: Dataset, rows: Ints) -> Iterator[Variable]:
    for feature, columns in feature_columns(dataset.features).values():
        if feature.words:
            places, names = np.arange(len(rows), dtype=np.float64), dataset.info.positions[rows] + 1
            levels = tuple(f"row {name}" for name in names.tolist())
            yield Variable(feature.name, read_only(places), levels, is_text=True)
            continue
        block = dataset.x[rows, columns]
        values = block[:, 0]
        if feature.coded:
            values = np.where(values < 0, np.nan, values)
        elif feature.levels is not None:
            values = np.where(block.any(axis=1), block.argmax(axis=1), np.nan)
        yield Variable(feature.name, read_only(values), feature.levels, bool(feature.date_order))


def change(
    x: Floats, layout: Mapping[str, tuple[Feature, slice]], name: str, values: Floats
) -> None:
    """Writes a variable's values into the matrix."""
    feature, columns = layout[name]
    values = values[:, np.newaxis]
    if feature.coded:
        values = np.nan_to_num(values, nan=-1)
    is_levels = feature.levels is not None and not feature.coded
    x[:, columns] = values == np.arange(feature.width) if is_levels else values
