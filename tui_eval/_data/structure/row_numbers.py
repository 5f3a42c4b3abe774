"""Telling a row number from a measurement, whatever its name."""

import numpy as np

from tui_eval._data.structure import names
from tui_eval._data.structure.names import says
from tui_eval._data.structure.survey import counts_years
from tui_eval._data.table import Column

_REPEATS_BY_CHANCE = 10
_FIRST_ROWS = 2_000


def is_row_number(column: Column) -> bool:
    """Whole numbers that never repeat, though n of them drawn from their range would, often."""
    values = column.values
    if column.kind != "number" or column.notation.unit or not values[0].is_integer():
        return False
    first = values[:_FIRST_ROWS].tolist()
    if len(set(first)) < len(first) or not column.is_whole or len(column.distinct) < len(values):
        return False
    if len(values) ** 2 / 2 <= _REPEATS_BY_CHANCE * (np.ptp(values) + 1):
        return False
    is_axis = says(names.AXIS, column.name) or says(names.TIME, column.name)
    return not (is_axis or counts_years(column))
