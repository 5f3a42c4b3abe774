"""`Survey`: the columns and the sample of rows on which a table's structure is judged."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._data.parsing.column_types import text_column
from tui_eval._data.structure.names import TIME, VISIT, says
from tui_eval._data.table import Column, Table

MOST_GAPS = 0.05
"""The share of empty cells above which a column is no group and no time."""

_SAMPLE_ROWS = 20_000
_MOST_COLUMNS = 200
_COMMONEST_CLASSES = 10
_RECENT = (1600, 2100)
_TELLING_NAME = re.compile(r"id|subj|pat|date|time|year|week|day|visit", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Survey:
    target: Column
    columns: tuple[Column, ...]
    """Those that may hold structure, in the file's order."""
    sample: Ints
    """Rows in random order: all of them, unless the table is long."""

    @classmethod
    def of(cls, table: Table, target: Column, ignored: Collection[Column] = ()) -> Survey:
        columns = [c for c in table.columns if c is not target and c not in ignored]
        columns = [c.as_numbers if c.as_numbers and says(TIME, c.name) else c for c in columns]
        columns = [_spelled(table, column) for column in _likeliest(columns)]
        # Two rows of one subject must still meet in the sample, however long the table.
        size = min(len(table), max(_SAMPLE_ROWS, 20 * int(np.sqrt(len(table)))))
        sample = np.random.default_rng(0).choice(len(table), size, replace=False)
        return cls(target, tuple(columns), sample)

    def __len__(self) -> int:
        return len(self.target.values)

    @cached_property
    def visits(self) -> list[Column]:
        """The dates, and the columns that are named like a time or a visit."""
        return [c for c in self.columns if c.kind == "date" or says(VISIT, c.name)]

    @cached_property
    def times(self) -> list[Column]:
        """The dates, and the numbers that are named like a time or that count off years."""
        return [c for c in self.columns if not c.problem and _may_be_time(c)]

    def is_filled(self, column: Column) -> bool:
        return bool(np.isnan(column.values[self.sample]).mean() <= MOST_GAPS)

    def pairs(self, column: Column) -> tuple[Ints, Ints]:
        """Rows that share a value of the column, each with one such row drawn at random."""
        rows = self.sample[column.values[self.sample].argsort(kind="stable")]
        values = column.values[rows]
        shared = values[1:] == values[:-1]
        return rows[:-1][shared], rows[1:][shared]

    def likeness(self, labels: Floats) -> float:
        """The share of the target's variance between these labels of the sample's rows.

        It is 0 unless it is four standard errors above what chance gives.
        """
        known = ~np.isnan(labels) & ~np.isnan(self.target.values[self.sample])
        scores, (_, codes) = self._target_scores[known], np.unique_inverse(labels[known])
        sizes = np.bincount(codes)
        if not 1 < len(sizes) < len(codes) - 1 or not (total := scores.var(axis=0).sum()):
            return 0.0
        sums = np.array([np.bincount(codes, own - own.mean()) for own in scores.T])
        share = float((sums**2 / sizes).sum() / (total * len(codes)))
        chance = (len(sizes) - 1) / (len(codes) - 1)
        error = np.sqrt(2 * chance * (1 - chance) / len(codes))
        return (share - chance) / (1 - chance) if share > chance + 4 * error else 0.0

    @cached_property
    def _target_scores(self) -> Floats:
        """The sample's ranks of a number, or a 0/1 column for each of the commonest classes."""
        values = self.target.values[self.sample]
        if self.target.kind != "text":
            return np.searchsorted(np.sort(values), values)[:, None].astype(np.float64)
        classes, counts = np.unique_counts(values)
        commonest = classes[np.argsort(-counts, kind="stable")[:_COMMONEST_CLASSES]]
        return np.asarray(values[:, None] == commonest, dtype=np.float64)


def holds_labels(column: Column) -> bool:
    """Whether its cells could be names or codes."""
    if column.kind != "number":
        return column.kind != "date"
    return column.is_whole and not column.notation.unit


def counts_years(column: Column) -> bool:
    """Whether the rows are one year after another, whatever the column's name."""
    first, last = sorted(column.values[[0, -1]])
    is_span = _RECENT[0] <= first and last <= _RECENT[1] and last - first == len(column.values) - 1
    return bool(is_span and (np.abs(np.diff(column.values)) == 1).all())


def _may_be_time(column: Column) -> bool:
    if column.kind != "number":
        return column.kind == "date"
    return says(TIME, column.name) or counts_years(column)


def _spelled(table: Table, column: Column) -> Column:
    """Numbers among which some are like 207a are codes, if they are anything."""
    if column.problem is None or column.kind != "number" or not column.is_whole:
        return column
    return column if says(TIME, column.name) else text_column(column.name, table.cells(column), ())


def _likeliest(columns: list[Column]) -> list[Column]:
    """Of thousands of measurements, those at the table's ends and those unlike the others."""
    if len(columns) <= _MOST_COLUMNS:
        return columns
    quarter = _MOST_COLUMNS // 4
    middle = columns[quarter:-quarter]
    unlike = [c for c in middle if c.kind != "number" or _TELLING_NAME.search(c.name)]
    return columns[:quarter] + unlike[: 2 * quarter] + columns[-quarter:]
