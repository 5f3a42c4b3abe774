"""Labels of classes, categories and groups, and matching them across files."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval._core.arrays import Ints
from tui_eval._data.parsing.column_types import text_column
from tui_eval._data.parsing.numbers import GAP_WORDS, as_number
from tui_eval._data.table import Column, Table, loose

_EXACT_INTEGERS = 2**53


@dataclass(frozen=True, eq=False)
class Labels:
    names: tuple[str, ...]
    codes: Ints
    """Each row's position in `names`, or -1 for a gap."""

    def of_rows(self, rows: Ints) -> Labels:
        """For those rows only, without the labels that none of them has."""
        codes = self.codes[rows]
        present = np.bincount(codes + 1, minlength=len(self.names) + 1)[1:] > 0
        names = tuple(name for name, kept in zip(self.names, present, strict=True) if kept)
        return Labels(names, np.append(np.cumsum(present) - 1, -1)[codes])

    def with_gap_level(self) -> Labels:
        """With any gaps as the label "", which sorts first."""
        return Labels(("", *self.names), self.codes + 1) if (self.codes < 0).any() else self


def labels_of(table: Table, column: Column) -> Labels:
    """In the file's spelling. They are sorted as text, unless all are numbers."""
    values = column.values
    if column.kind == "text" or column.problem or (np.abs(values) >= _EXACT_INTEGERS).any():
        return spelled_labels(table, column)
    known = np.flatnonzero(~np.isnan(values))
    _, first, inverse = np.unique(values[known], return_index=True, return_inverse=True)
    rows = known[first]
    names = table.cells(column, int(rows.max(initial=0)) + 1).take(rows).to_pylist()
    codes = np.full(len(values), -1)
    codes[known] = inverse
    return Labels(tuple(name.strip() for name in names), codes)


def spelled_labels(table: Table, column: Column) -> Labels:
    """One label for each spelling, so that NA is not a gap, nor 1.0 the same as 1."""
    if column.levels is None:
        column = text_column(column.name, table.cells(column), table.missing)
    assert column.levels is not None
    names = column.levels.to_pylist()
    codes = np.nan_to_num(column.values, nan=-1).astype(np.intp)
    if any(as_number(name) is None for name in names):
        return Labels(tuple(names), codes)
    order = np.argsort([as_number(name) or 0.0 for name in names], kind="stable")
    return Labels(tuple(names[i] for i in order), np.append(np.argsort(order), -1)[codes])


def _meaning(label: str) -> float | str:
    number = as_number(label)
    return loose(label) if number is None or abs(number) >= _EXACT_INTEGERS else number


def match_labels(labels: tuple[str, ...], known: tuple[str, ...]) -> list[int]:
    """Each label's position in `known`, or -1: as spelled, else in any case or as a number."""
    exact = {label: position for position, label in enumerate(known)}
    meanings = {_meaning(label): position for label, position in reversed(exact.items())}
    if "" in exact and all(as_number(label) is not None for label in known if label):
        meanings |= dict.fromkeys(GAP_WORDS, exact[""])
    return [exact.get(label, meanings.get(_meaning(label), -1)) for label in labels]
