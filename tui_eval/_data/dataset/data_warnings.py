"""Warnings about data that would make the estimates mislead."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import isclose

import numpy as np

from tui_eval._core.data.summaries import ColumnSummary
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.dataset.target import Target
from tui_eval._data.dataset.unusable_columns import is_named_as_identifier
from tui_eval._data.parsing.labels import bare_meaning
from tui_eval._data.parsing.numbers import GAP_WORDS
from tui_eval._data.parsing.spellings import are_genotypes, label_key
from tui_eval._data.table import Column, Table, listed, quoted

_RARE_ROWS = 10
_DISTINCT_SHARE = 0.95
_HARMLESS_SHARE_OF_COPIES = 0.005


def rare_classes(target: Target) -> Iterator[Notice]:
    if not target.classes:
        return
    counts = np.bincount(target.y)
    rare = [code for code in np.argsort(counts, kind="stable") if counts[code] < _RARE_ROWS]
    if rare:
        shown = ", ".join(f"{quoted(target.classes[code])} has {counts[code]}" for code in rare[:5])
        yield Notice(
            "rare-class",
            f"{counted(len(rare), 'class has', 'classes have')} fewer than {_RARE_ROWS} rows "
            f"({shown}). Some splits will lack such a class, so its results are unreliable. "
            "Add rows, or merge it with another.",
        )


def similar_labels(name: str, labels: Sequence[str]) -> Iterator[Notice]:
    alike = defaultdict(list)
    for label in filter(None, labels):
        alike[bare_meaning(label)].append(label)
    sets = [same for same in alike.values() if len(same) > 1]
    if sets and not are_genotypes(labels):
        yield Notice(
            "similar-labels",
            f"Column {quoted(name)} has labels that differ only in case, spacing, zeros or "
            f"a point: {'; '.join(map(listed, sets[:3]))}. They count as different. If they mean "
            "the same, spell them alike in the file.",
        )


def matched_labels(name: str, pairs: Iterable[tuple[str, str]]) -> Iterator[Notice]:
    """Each pair is a label of this column, and the class that it was taken for."""
    unlike = (pair for pair in pairs if label_key(pair[0]) != label_key(pair[1]))
    if matches := [f"{quoted(own)} as {quoted(known)}" for own, known in unlike]:
        yield Notice(
            "matched-labels",
            f"Column {quoted(name)} spells its classes another way. They were read so: "
            f"{', '.join(matches[:5])}. If that is wrong, spell them as in the target.",
        )


def gap_like_classes(name: str, classes: Sequence[str]) -> Iterator[Notice]:
    if words := [label for label in classes if label.lower() in GAP_WORDS]:
        yield Notice(
            "gap-like-class",
            f"The target {quoted(name)} has the class {quoted(words[0])}. If it means that the "
            f"class is unknown, pass --missing {quoted(words[0])} to leave those rows out.",
        )


def repeated_identifiers(columns: Sequence[Column], used: Sequence[Column]) -> Iterator[Notice]:
    for column in filter(is_named_as_identifier, columns):
        filled = np.isfinite(column.values).sum()
        if len(column.distinct) > 1 and len(column.distinct) < _DISTINCT_SHARE * filled:
            code = "; if it is a code, pass it as --categorical" if column in used else ""
            yield Notice(
                "repeated-identifier",
                f"Column {quoted(column.name)} is named like an identifier, and its values repeat. "
                f"If rows that share one are related, pass --group {quoted(column.name)}{code}.",
            )


def outliers(columns: Sequence[ColumnSummary]) -> Iterator[Notice]:
    if found := [column for column in columns if column.outlier]:
        shown = "; ".join(f"{quoted(column.name)} has {column.outlier}" for column in found[:3])
        more = f", as in {counted(len(found) - 3, 'more column')}" if len(found) > 3 else ""
        yield Notice(
            "outlier",
            f"Column {shown}, far from all its other values{more}. One such cell can decide a "
            "result. Correct it or, if it stands for a gap, pass it as --missing.",
        )


def duplicate_rows(table: Table, columns: Sequence[Column], rows: Ints) -> Iterator[Notice]:
    """Rows that agree in all of `columns`, if they are enough to matter and are no coincidence."""
    taken = slice(None) if len(rows) == len(table) else rows
    copies = _copies((column.values[taken] for column in columns), rows)
    if len(copies) < _HARMLESS_SHARE_OF_COPIES * len(rows):
        return
    # Columns of few values make equal rows by chance, as shuffling each of them shows.
    rng = np.random.default_rng(0)
    by_chance = _copies((rng.permutation(column.values[rows]) for column in columns), rows)
    if len(copies) > 2 * len(by_chance):
        yield Notice(
            "duplicate-rows",
            f"{counted(len(copies), 'row repeats', 'rows repeat')} an earlier one, first on "
            f"{table.line_word} {table.lines[copies[0]]}. A copy on each side of a split makes "
            "the error look too low. Remove accidental copies, or keep them together with --group.",
        )


def _copies(columns: Iterable[Floats], rows: Ints) -> Ints:
    """Those of `rows` that repeat an earlier one, found by a 64-bit hash of each."""
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for values in columns:
        hashes ^= values.view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    if np.diff(np.sort(hashes)).all():
        return rows[:0]
    return np.delete(rows, np.unique(hashes, return_index=True)[1])


def total_row(table: Table, target: Target) -> Iterator[Notice]:
    if target.classes or len(target.y) < 6:
        return
    *above, last = target.y.tolist()
    if last and isclose(last, sum(above), rel_tol=1e-5):
        yield Notice(
            "total-row",
            f"The target on {table.line_word} {table.lines[target.rows[-1]]} is the sum of those "
            "above it. If that row is a total, remove it from the file.",
        )
