"""The target as numeric columns, one-hot for classes, so that a mean of rows is a prediction."""

import numpy as np

from tui_eval.api import Floats, Ints, Rows, Targets


def target_columns(rows: Rows) -> Floats:
    """(1, rows) numbers, or (classes, rows) of 0 and 1."""
    columns = rows.y == np.arange(rows.classes)[:, None] if rows.classes else rows.y[None]
    return np.asarray(columns, dtype=np.float64)


def renumbered(rows: Rows) -> tuple[Targets, Ints]:
    """The target with the classes that occur numbered from 0, and those classes, if any."""
    if not rows.classes:
        return rows.y, np.arange(0)
    seen = np.flatnonzero(np.bincount(rows.y))
    return seen.searchsorted(rows.y), seen
