"""The `--weight` column."""

from dataclasses import replace

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.scores.weights import effective_size
from tui_eval._core.support.arrays import Bools
from tui_eval._core.support.errors import InputError
from tui_eval._data.parsing.categories import as_numbers
from tui_eval._data.table import Column, Problem, Table, quoted

_FIELD = "weight"
_MANY_ROWS = 10
"""Among so many, weights that are worth under two rows are a mistake, such as 999999 for a gap."""


def counting_rows(table: Table, column: Column | None) -> Bools:
    """For every row of the table, whether it may count: all but those of weight 0."""
    if column is None:
        return np.ones(len(table), dtype=bool)
    if not (counts := table.checked(as_numbers(table, column)) != 0).any():
        raise InputError(f"Every weight in {quoted(column.name)} is 0, so no row counts.", _FIELD)
    return np.asarray(counts)


def with_weights(dataset: Dataset, table: Table, column: Column | None) -> Dataset:
    """The dataset of this table's counting rows, with their weights."""
    if column is None:
        return dataset
    rows, weights = dataset.info.positions, as_numbers(table, column).values
    if len(bad := rows[~(weights[rows] > 0)]):
        fault = "missing" if np.isnan(weights[bad[0]]) else "negative"
        complaint = f"the weight is {fault}. Correct it, or give 0 to leave the row out."
        raise table.error(column, Problem(int(bad[0]), complaint, _FIELD))
    if len(rows) >= _MANY_ROWS:
        heaviest = int(rows[weights[rows].argmax()])
        if effective_size(weights[rows] / weights[heaviest]) < 2:
            complaint = (
                f"beside the weight {weights[heaviest]:g}, the other rows hardly count. Correct "
                "it, or give 0 to leave the row out."
            )
            raise table.error(column, Problem(heaviest, complaint, _FIELD))
    return replace(dataset, weight_column=column.name).weighted_by(weights[rows])


def weight_column_like(table: Table, train: Dataset) -> Column | None:
    """A test file's weights. Without them its estimate would be for another population."""
    if train.weight_column is None:
        return None
    if (column := table.find(train.weight_column)) is None:
        raise InputError(
            f"There is no column {quoted(train.weight_column)} of weights. Add it, with 1 in every "
            "row if they all count alike."
        )
    return column
