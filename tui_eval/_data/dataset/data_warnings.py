"""Warnings about data that would make the estimates mislead."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import isclose

import numpy as np

from tui_eval._core.data.summaries import ColumnSummary
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.dataset.target import Target
from tui_eval._data.parsing.labels import bare_meaning
from tui_eval._data.parsing.numbers import GAP_WORDS
from tui_eval._data.parsing.spellings import are_genotypes, label_key
from tui_eval._data.table import Table, listed, quoted

_RARE_ROWS = 10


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


def outliers(columns: Sequence[ColumnSummary]) -> Iterator[Notice]:
    if found := [column for column in columns if column.outlier]:
        shown = "; ".join(f"{quoted(column.name)} has {column.outlier}" for column in found[:3])
        more = f", as in {counted(len(found) - 3, 'more column')}" if len(found) > 3 else ""
        yield Notice(
            "outlier",
            f"Column {shown}, far from all its other values{more}. One such cell can decide a "
            "result. Correct it or, if it stands for a gap, pass it as --missing.",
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
