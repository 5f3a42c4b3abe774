"""The columns that `--by` names, whatever their role."""

from collections.abc import Collection, Sequence

import numpy as np

from tui_eval._core.data.variable import Variable
from tui_eval._data.parsing.labels import labels_of
from tui_eval._data.table import Column, Table

_MOST_LEVELS = 20
"""Numbers and dates with more distinct values stay numbers."""


def read_subgroup_columns(
    table: Table, names: Sequence[str], codes: Collection[Column | None] = ()
) -> tuple[Variable, ...]:
    """For every row of the table. `codes` are columns whose numbers are labels, however many."""
    columns = dict.fromkeys(table.column(name, "by") for name in names)
    return tuple(_variable(table, column, column in codes) for column in columns)


def read_like(table: Table, known: Sequence[Variable]) -> tuple[Variable, ...]:
    """The same columns of another table. Those that were labels stay labels."""
    codes = {table.find(variable.name) for variable in known if variable.levels is not None}
    return read_subgroup_columns(table, [variable.name for variable in known], codes)


def _variable(table: Table, column: Column, is_code: bool) -> Variable:
    if not is_code and column.kind != "text" and len(column.distinct) > _MOST_LEVELS:
        return Variable(column.name, table.checked(column), is_date=column.kind == "date")
    labels = labels_of(table, column).with_gap_level()
    return Variable(column.name, labels.codes.astype(np.float64), labels.names)
