"""The `--group`, `--series` and `--time` columns."""

from collections.abc import Sequence

import numpy as np

from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.errors import InputError
from tui_eval._data.parsing.labels import Labels, labels_of, spelled_labels
from tui_eval._data.table import Column, Problem, Table, quoted


def read_groups(table: Table, column: Column, rows: Ints, *, allow_gaps: bool = False) -> Labels:
    # Even among numbers, NA is a group: rows of an unknown one are safest kept together.
    has_gaps = np.isnan(column.values[rows]).any()
    labels = (
        spelled_labels(table, column.as_numbers or column) if has_gaps else labels_of(table, column)
    )
    labels = labels.of_rows(rows)
    labels = labels.with_gap_level() if allow_gaps else labels
    _refuse_gaps(table, column, rows[labels.codes < 0], "group")
    if len(labels.names) < 2:
        message = f"Column {quoted(column.name)} makes one group, and at least two are needed."
        raise InputError(message, "group")
    return labels


def read_series(table: Table, columns: Sequence[Column]) -> Labels:
    """Every row's series: its labels in these columns together, named as in "Paris, shoes"."""
    each = [labels_of(table, column).with_gap_level() for column in columns]
    keys, codes = np.unique([own.codes for own in each], axis=1, return_inverse=True)
    names = (", ".join(own.names[c] for own, c in zip(each, key, strict=True)) for key in keys.T)
    return Labels(tuple(names), codes.ravel())


def read_times(table: Table, column: Column, rows: Ints, *, allow_gaps: bool = False) -> Floats:
    """With `allow_gaps`, rows without a time come first, so that they are never tested."""
    column = column.as_numbers or column
    if column.kind == "text":
        raise InputError(
            f"Column {quoted(column.name)} holds text, which gives no order in time. "
            "Use numbers, or dates such as 2024-01-31.",
            "time",
        )
    table.checked(column)
    times = column.instants[rows]
    times = np.where(np.isnan(times), np.fmin.reduce(times), times) if allow_gaps else times
    _refuse_gaps(table, column, rows[np.isnan(times)], "time")
    return times


def _refuse_gaps(table: Table, column: Column, gaps: Ints, field: str) -> None:
    if len(gaps):
        complaint = f"the {field} is missing. Fill it in, or remove the row."
        raise table.error(column, Problem(int(gaps[0]), complaint, field))
