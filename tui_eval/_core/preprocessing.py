"""The preprocessing that is learnt on each training part and is part of the model."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval._core.arrays import Bools, Floats, Ints, read_only
from tui_eval._core.dataset import Dataset
from tui_eval._core.rows import Rows


@dataclass(frozen=True, eq=False)
class Preprocessing:
    fills: Floats
    """What a gap in each column becomes: the training part's median."""
    kept: Bools
    """False for the levels that the training part lacks."""

    def apply(self, x: Floats) -> Floats:
        if (gaps := np.isnan(x)).any():
            x = np.where(gaps, self.fills, x)
        return read_only(x if self.kept.all() else x[:, self.kept])


def medians(dataset: Dataset, counts: Ints, columns: Ints) -> Floats:
    """The median of each of `columns` over rows counted `counts` times; 0 for any other column."""
    fills = np.zeros(dataset.x.shape[1])
    for column in columns:
        values = np.repeat(dataset.x[:, column], counts)
        known = values[~np.isnan(values)]
        fills[column] = np.median(known) if len(known) else 0.0
    return fills


def prepare(
    dataset: Dataset, counts: Ints, seed: int, *, for_new_rows: bool = False
) -> tuple[Rows, Preprocessing]:
    """The training part in which each row occurs `counts` times, and how to treat other rows.

    New rows may have gaps where the dataset has none, so they need every column's median.
    """
    is_level = dataset.columns.is_level
    to_fill = np.flatnonzero(~is_level) if for_new_rows else dataset.gappy_columns
    used = slice(None) if counts.all() else np.flatnonzero(counts)
    x = dataset.x[used]
    kept = ~is_level
    kept[is_level] = x[:, is_level].any(axis=0)
    preprocessing = Preprocessing(medians(dataset, counts, to_fill), kept)
    origin = np.arange(len(dataset)) if dataset.groups is None else dataset.groups
    rows = Rows(
        x=preprocessing.apply(x),
        y=read_only(dataset.y[used]),
        weights=read_only(counts[used].astype(np.float64)),
        classes=len(dataset.classes),
        columns=dataset.columns.take(kept),
        origin=read_only(origin[used]),
        seed=seed,
    )
    return rows, preprocessing
