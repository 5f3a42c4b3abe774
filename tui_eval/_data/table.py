"""`Table`: a file's typed columns, and how they were read."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._core.data.dataset import Feature, Notation, Truth
from tui_eval._core.study.reading_rules import ReadingRules
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.errors import InputError, suggest
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import printable

Kind: TypeAlias = Literal["number", "boolean", "date", "text"]
EXACT_INTEGERS = 2**53
"""From here on, floats skip whole numbers."""


@dataclass(frozen=True)
class Problem:
    """The first cell that keeps a column from being used as it was typed."""

    row: int
    complaint: str
    """What is wrong and what to do. It follows the column's name and the line."""
    field: str | None = "missing"


@dataclass(frozen=True)
class CellFormat:
    """How a whole file writes its cells."""

    decimal: str | None = "."
    """None where the file gives no clue, so that 1,234 could be either number."""
    decimal_from: Literal["option", "cells", "custom"] = "custom"
    missing: tuple[str, ...] = ()
    """The user's own spellings of a gap."""
    date_order: str | None = None
    rules: ReadingRules = field(default_factory=ReadingRules)


@dataclass(frozen=True)
class Expected:
    """What is known of a file before it is read. In new rows, a model looks for its features."""

    features: tuple[Feature, ...] = ()
    label_columns: frozenset[str] = frozenset()
    """Loose names of columns whose spelling may be needed. Keeping it spares a second reading."""

    @cached_property
    def by_name(self) -> dict[str, Feature]:
        return {loose(feature.name): feature for feature in self.features}


TRAINING = Expected()


@dataclass(frozen=True, eq=False, kw_only=True)
class Column:
    name: str
    kind: Kind
    values: Floats
    """Numbers, 0 or 1, days since 1970, or positions in `levels`. NaN marks a gap."""
    cells: pa.Array
    """As the file has them. A long column of plain numbers keeps only its first rows."""
    levels: pa.Array | None = None
    """A text column's distinct values, sorted."""
    date_order: str | None = None
    """Of a date's parts: "ymd", "dmy" or "mdy"."""
    notation: Notation = field(default_factory=Notation)
    notes: tuple[str, ...] = ()
    """What was assumed in reading it, each a phrase that the column's name can follow."""
    problem: Problem | None = None
    unused: str | None = None
    """Why the file itself says that it is no feature."""
    unmerged: Column | None = None
    """With a label for each spelling, where some were made one."""
    as_numbers: Column | None = None
    """The numbers behind labels that are codes."""
    is_quantity: bool = False
    """The study names it in `--numeric`."""
    is_free_text: bool = False
    """It holds sentences or titles, or the study names it in `--text`."""
    utc_offsets: Floats | None = None
    """Of times that state them, in hours."""

    @property
    def instants(self) -> Floats:
        """The values by which rows are put in order of time: those with an offset are in UTC."""
        if self.utc_offsets is None:
            return self.values
        return np.round(86400e3 * self.values - 3600e3 * self.utc_offsets) / 86400e3

    @cached_property
    def distinct(self) -> Floats:
        """The values other than gaps, sorted, each once."""
        return np.unique(self.values[~np.isnan(self.values)])

    @property
    def is_whole(self) -> bool:
        parts = (self.values[:100], self.values)  # The first rows settle most columns.
        return not any((np.floor(part) < part).any() for part in parts)


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    columns: tuple[Column, ...]
    lines: Ints
    """Where each row is in the file, counted from 1."""
    line_word: str = "line"
    cell_format: CellFormat = CellFormat()
    reading: tuple[str, ...] = ()
    warnings: tuple[Notice, ...] = ()
    reread: Callable[[list[int]], list[pa.Array]] | None = None
    """Fetches all the cells of the columns at these positions."""
    default_target: str | None = None
    truth: Truth | None = None
    suggested_models: tuple[str, ...] = ()
    _reread_cells: dict[Column, pa.Array] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        loosely = {loose(column.name): column for column in reversed(self.columns)}
        return loosely | {column.name: column for column in self.columns}

    @cached_property
    def namesakes(self) -> set[str]:
        return namesakes(self.names)

    def find(self, name: str) -> Column | None:
        """The column of that name, or else of that name in another case or spacing."""
        return self._by_name.get(name.strip()) or self._by_name.get(loose(name))

    def column(self, name: str, field: str | None = None) -> Column:
        if column := self.find(name):
            return column
        advice = printable(suggest(name.strip(), self.names))
        raise InputError(f"There is no column {quoted(name)}. {advice}", field)

    def cells(self, column: Column, rows: int | None = None) -> pa.Array:
        """A column's first `rows` cells, or all, as text in the file's own spelling."""
        rows = len(self) if rows is None else min(rows, len(self))
        cells = self._reread_cells.get(column, column.cells)
        if len(cells) < rows and self.reread:
            [cells] = self.reread([self.columns.index(column)])
            self._reread_cells[column] = cells
        return _as_text(cells[:rows]).fill_null("")

    def spelled(self, name: str) -> list[str]:
        """A column exactly as the file spells it, so that 007 stays 007."""
        return list(self.cells(self.column(name)).to_pylist())

    def error(self, column: Column, problem: Problem, advice: str = "") -> InputError:
        """`advice` is about a stray cell, and names flags that only some commands have."""
        place = f"Column {quoted(column.name)}, {self.line_word} {self.lines[problem.row]}"
        more = f" {advice}" if advice and problem.field == "missing" else ""
        return InputError(f"{place}: {problem.complaint}{more}", problem.field)

    def checked(self, column: Column, advice: str = "") -> Floats:
        """A column's values.

        Raises for a faulty cell, which matters only once the column is used.
        """
        if column.problem:
            raise self.error(column, column.problem, advice)
        return column.values


def _as_text(cells: pa.Array) -> pa.Array:
    texts = cells.cast(pa.large_string())
    if cells.type != pa.float64():
        return texts
    # Arrow spells 12345678901 with an exponent.
    values = cells.to_numpy(zero_copy_only=False)
    is_whole = (np.floor(values) == values) & (np.abs(values) < EXACT_INTEGERS)
    digits = pa.array(np.where(is_whole, values, 0).astype(np.int64)).cast(pa.large_string())
    return pc.if_else(is_whole, digits, texts)


def loose(text: str) -> str:
    """What is left of a name or a label once case, spacing and character width are ignored."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def namesakes(names: Iterable[str]) -> set[str]:
    """The names that differ from another only in case."""
    loosely = {name: loose(name) for name in names}
    counts = Counter(loosely.values())
    return {name for name, key in loosely.items() if counts[key] > 1}


def quoted(text: str) -> str:
    """Users' text as a message shows it."""
    return f'"{printable(text if len(text) <= 60 else text[:57] + "...")}"'


def listed(texts: list[str] | tuple[str, ...], most: int = 5) -> str:
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + more
