"""Labels of classes, categories and groups, and matching them across files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._core.support.arrays import Ints
from tui_eval._data.parsing.column_types import text_column
from tui_eval._data.parsing.numbers import GAP_WORDS, as_number
from tui_eval._data.table import EXACT_INTEGERS, Column, Table, loose

_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "vrai", "wahr"), 1.0),
    **dict.fromkeys(("false", "f", "no", "n", "faux", "falsch"), 0.0),
}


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
    if column.kind == "text" or column.problem or (np.abs(values) >= EXACT_INTEGERS).any():
        return spelled_labels(table, column)
    known, cells = np.flatnonzero(~np.isnan(values)), table.cells(column)
    keys = _spellings(column, cells) if column.kind == "number" else values
    _, first, inverse = np.unique(keys[known], return_index=True, return_inverse=True)
    codes = np.full(len(values), -1)
    order = np.argsort(values[known[first]], kind="stable")
    codes[known] = np.argsort(order)[inverse]
    names = cells.take(known[first[order]]).to_pylist()
    return Labels(tuple(name.strip() for name in names), codes)


def _spellings(column: Column, cells: pa.Array) -> Ints:
    """As codes, 1.1 is not 1.10, nor 7 the same as 007. But among whole numbers, 1.0 is 1."""
    encoded = cells.dictionary_encode()
    texts = pc.utf8_trim_whitespace(encoded.dictionary)
    if column.is_whole:
        texts = pc.replace_substring_regex(texts, r"[.,]0{1,2}$", "")
    return np.asarray(pc.rank(texts, tiebreaker="dense").take(encoded.indices), dtype=np.intp)


def spelled_labels(table: Table, column: Column) -> Labels:
    """One label for each spelling, so that NA is not a gap, nor 1.0 the same as 1."""
    if column.levels is None:
        column = text_column(column.name, table.cells(column), table.cell_format.missing)
    assert column.levels is not None
    names = column.levels.to_pylist()
    codes = np.nan_to_num(column.values, nan=-1).astype(np.intp)
    if any(as_number(name) is None for name in names):
        return Labels(tuple(names), codes)
    order = np.argsort([as_number(name) or 0.0 for name in names], kind="stable")
    return Labels(tuple(names[i] for i in order), np.append(np.argsort(order), -1)[codes])


def _meaning(label: str) -> float | str:
    number = as_number(label)
    return loose(label) if number is None or abs(number) >= EXACT_INTEGERS else number


def bare_meaning(label: str) -> float | str:
    """A label less its case, spacing, quotes and final point, or else its value as a number."""
    return _meaning(loose(label).replace(" ", "").strip("'").rstrip("."))


def _truth(label: str) -> float | str:
    meaning = bare_meaning(label)
    return _TRUTHS.get(meaning, meaning) if isinstance(meaning, str) else meaning


def match_labels(
    labels: tuple[str, ...], known: tuple[str, ...], *, near: bool = True
) -> list[int]:
    """Each label's position in `known`, or -1: as spelled, else the only one that means the same.

    Without `near`, only case and the spelling of numbers are ignored, and the first match is taken.
    """
    exact = {label: position for position, label in enumerate(known)}
    if "" in exact and all(as_number(label) is not None for label in known if label):
        exact |= {label: exact[""] for label in labels if loose(label) in GAP_WORDS}
    positions = [exact.get(label, -1) for label in labels]
    if -1 not in positions:
        return positions
    meanings: list[Callable[[str], float | str]] = [_meaning]
    if near:
        meanings.append(bare_meaning)
        if {_truth(label) for label in known if label} == {0, 1}:
            meanings.append(_truth)
    for meaning in meanings:
        alike = defaultdict(list)
        for position, label in enumerate(known):
            alike[meaning(label) if label else None].append(position)
        for index, label in enumerate(labels):
            found = alike[meaning(label)] if positions[index] < 0 else []
            if len(found) == 1 or (found and not near):
                positions[index] = found[0]
    return positions
