"""The columns that an evaluator's or a metric's options name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.study.options import ColumnKind
from tui_eval._core.support.arrays import Ints, read_only
from tui_eval._core.support.errors import InputError
from tui_eval._data.parsing.categories import as_numbers
from tui_eval._data.parsing.labels import labels_of
from tui_eval._data.table import Column, Problem, Table, loose, quoted


@dataclass(frozen=True)
class OptionColumn:
    name: str
    """As the option spells it, which is also its key in `RowInfo.columns`."""
    kind: ColumnKind
    field: str
    """The study's option that holds the spec."""
    spec: str


def with_option_columns(dataset: Dataset, table: Table, asked: Sequence[OptionColumn]) -> Dataset:
    """The dataset of this table, with those columns among what belongs to its rows."""
    columns = dict(dataset.info.columns)
    for each in asked:
        if any(other.name == each.name and other.kind != each.kind for other in asked):
            message = f"{quoted(each.name)} is read both as numbers and as labels. Copy the column."
            raise InputError(message, each.field)
        try:
            columns[each.name] = read_only(_values(table, each, dataset.info.positions))
        except InputError as error:
            raise InputError(f'In "{each.spec}": {error}', each.field) from None
    return replace(dataset, info=replace(dataset.info, columns=columns)) if asked else dataset


def _values(table: Table, asked: OptionColumn, rows: Ints) -> NDArray[Any]:
    column = _named(table, asked.name)
    if asked.kind == "labels":
        labels = labels_of(table, column).with_gap_level()
        return np.array(labels.names)[labels.codes[rows]]
    numbers = table.checked(column if column.kind == "date" else as_numbers(table, column))[rows]
    if len(gaps := rows[np.isnan(numbers)]):
        complaint = "the number is missing. Fill it in, or remove the row."
        raise table.error(column, Problem(int(gaps[0]), complaint))
    return numbers


def _named(table: Table, name: str) -> Column:
    """A spec holds no spaces, so there a name may have underscores in their place."""
    alike = (c for c in table.columns if loose(c.name).replace(" ", "_") == loose(name))
    return table.find(name) or next(alike, None) or table.column(name)
