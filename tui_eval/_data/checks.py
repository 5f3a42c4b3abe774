"""Warnings about data that would make the estimates mislead."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import isclose

import numpy as np

from tui_eval._core.arrays import Ints
from tui_eval._core.result import Notice
from tui_eval._core.text import counted
from tui_eval._data.numbers import GAP_WORDS
from tui_eval._data.screening import is_named_as_identifier
from tui_eval._data.table import Column, Table, listed, loose, quoted
from tui_eval._data.target import Target

_RARE_ROWS = 10
_LEAK_SAMPLE_ROWS = 5_000
_LEAK_FEWEST_ROWS = 20
_LEAK_SHARE_OF_CLASSES = 0.02
_LEAK_SHARE_OF_RANKS = 0.002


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
        alike[loose(label).replace(" ", "").rstrip(".")].append(label)
    if sets := [same for same in alike.values() if len(same) > 1]:
        yield Notice(
            "similar-labels",
            f"Column {quoted(name)} has labels that differ only in case, spacing or a final "
            f"point: {'; '.join(map(listed, sets[:3]))}. They count as different. If they mean "
            "the same, spell them alike in the file.",
        )


def gap_like_classes(name: str, classes: Sequence[str]) -> Iterator[Notice]:
    if words := [label for label in classes if label.lower() in GAP_WORDS]:
        yield Notice(
            "gap-like-class",
            f"The target {quoted(name)} has the class {quoted(words[0])}. If it means that the "
            f"class is unknown, pass --missing {quoted(words[0])} to leave those rows out.",
        )


def repeated_identifiers(features: Sequence[Column]) -> Iterator[Notice]:
    for column in filter(is_named_as_identifier, features):
        yield Notice(
            "repeated-identifier",
            f"The feature {quoted(column.name)} is named like an identifier, and its values "
            "repeat. If rows that share one belong together, pass it as --group; if it is a "
            "code, pass it as --categorical.",
        )


def duplicate_rows(table: Table, columns: Iterable[Column], rows: Ints) -> Iterator[Notice]:
    """Rows that agree in all of `columns`, found by a 64-bit hash of each row."""
    hashes = np.zeros(len(table), dtype=np.uint64)
    for column in columns:
        hashes ^= column.values.view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    _, first = np.unique(hashes[rows], return_index=True)
    copies = np.delete(rows, first)
    if len(copies):
        yield Notice(
            "duplicate-rows",
            f"{counted(len(copies), 'row repeats', 'rows repeat')} an earlier one, first on "
            f"{table.line_word} {table.lines[copies[0]]}. A copy on each side of a split makes "
            "the error look too low. Remove accidental copies, or keep them together with --group.",
        )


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


def leakage(features: Sequence[Column], target: Target) -> Iterator[Notice]:
    """A feature gives the target away if sorting by it puts equal targets side by side.

    Disorder is how much neighbouring rows' targets differ. A feature's is placed between that of
    rows sorted by the target itself and that of rows in random order.
    """
    # A shuffle keeps a file that is sorted by its target from lending that order to ties.
    sample = np.random.default_rng(0).permutation(len(target.y))[:_LEAK_SAMPLE_ROWS]
    y, rows = target.y[sample], target.rows[sample]
    if target.classes:
        chance = len(y) * (1 - np.square(np.bincount(y) / len(y)).sum())
    else:
        y = np.searchsorted(np.sort(y), y)
        chance = 2 * len(y) * y.var()

    def disorder(steps: Ints) -> float:
        return float(np.count_nonzero(steps) if target.classes else steps @ steps)

    least = disorder(np.diff(np.sort(y)))
    if len(y) < _LEAK_FEWEST_ROWS or chance - least < _LEAK_FEWEST_ROWS / 3:
        return
    allowed = (_LEAK_SHARE_OF_CLASSES if target.classes else _LEAK_SHARE_OF_RANKS) * (
        chance - least
    )

    def gives_away(column: Column) -> bool:
        values = np.nan_to_num(column.values[rows], nan=np.inf)
        order = np.argsort(values, kind="stable")
        steps, tied = np.diff(y[order]), values[order[1:]] == values[order[:-1]]
        if tied.mean() > 0.75:  # Labels have no order, so only rows that share one are compared.
            return bool(disorder(steps[tied]) <= allowed)
        return bool(disorder(steps) - least <= allowed)

    if names := [column.name for column in features if gives_away(column)]:
        yield Notice(
            "leakage",
            f"The target follows almost exactly from {listed(names)}. If that is not known "
            "before the target is, the estimates are far too good: leave it out with --drop.",
        )
