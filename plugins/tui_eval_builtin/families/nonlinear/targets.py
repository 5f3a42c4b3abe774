"""The target as numeric columns, one-hot for classes, so that a mean of rows is a prediction."""

import numpy as np

from tui_eval.api import Floats, Rows


def target_columns(rows: Rows) -> Floats:
    """(1, rows) numbers, or (classes, rows) of 0 and 1."""
    columns = rows.y == np.arange(rows.classes)[:, None] if rows.classes else rows.y[None]
    return np.asarray(columns, dtype=np.float64)
