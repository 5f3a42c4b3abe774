"""What a test file shows of the new rows: whether they are later, or of new groups."""

import numpy as np

from tui_eval._data.parsing.labels import labels_of, match_labels
from tui_eval._data.structure.date_parts import with_joined_dates
from tui_eval._data.table import Column, Table


def is_later(time: Column, test: Table) -> bool:
    """Whether most of its rows come after all of the data's."""
    column = with_joined_dates(test, [time.name]).find(time.name)
    column = column and (column.as_numbers or column)
    if column is None or column.kind != time.kind:
        return False
    return bool(np.mean(column.values > np.nanmax(time.values)) >= 0.5)


def shares_groups(table: Table, group: Column, test: Table) -> bool:
    """Whether its groups are the data's at least half as often as after a split at random."""
    column = test.find(group.name)
    if column is None:
        return False
    known, new = labels_of(table, group), labels_of(test, column)
    is_known = np.array([*match_labels(new.names, known.names), -1])[new.codes] >= 0
    sizes = np.bincount(known.codes[known.codes >= 0])
    return bool(is_known.mean() >= sizes[sizes > 1].sum() / sizes.sum() / 2)
