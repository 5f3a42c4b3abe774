"""The target column: its task, its classes and the rows that have a value."""

from dataclasses import dataclass, field

import numpy as np

from tui_eval._core.study.study import Study, Task
from tui_eval._core.support import limits
from tui_eval._core.support.arrays import Bools, Ints, Targets
from tui_eval._core.support.errors import InputError, suggest
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted, printable
from tui_eval._data.parsing.column_types import PERIODS
from tui_eval._data.parsing.labels import Labels, labels_of, match_labels
from tui_eval._data.table import Column, Table, listed, quoted

FEWEST_ROWS = 3
_FEW_VALUES = 10
_HIGHEST_COUNT = 50
_CHANCE_RISE = 2.5
"""In standard errors of the difference between two frequencies."""
_AS_CLASSES = "If the values are classes, pass --task classification."


@dataclass(frozen=True, eq=False)
class Target:
    y: Targets
    rows: Ints
    """The table's rows that have a target."""
    notes: tuple[str, ...]
    classes: tuple[str, ...] = ()
    positive: int | None = None
    weightless: Ints = field(default_factory=lambda: np.arange(0))
    """The rows that have a target and a weight of 0. They are not among `rows`."""


def target_column(table: Table, study: Study) -> Column:
    if name := study.target or table.default_target:
        return table.column(name, "target")
    message = (
        f"Name the column to predict with --target. The columns are {listed(table.names, 60)}."
    )
    raise InputError(message, "target")


def read_target(
    table: Table, column: Column, study: Study, is_categorical: bool, counting: Bools | bool = True
) -> Target:
    """`counting` marks the rows whose weight is not 0."""
    task, reason = _task(column, study, is_categorical)
    notes: tuple[str, ...] = (f"{task}, as {reason}",) if reason else ()
    if task == "regression":
        if study.positive is not None:
            raise InputError("A regression has no positive class. Remove --positive.", "positive")
        if column.kind == "text":
            message = f"The target {quoted(column.name)} holds text, so it needs classification."
            raise InputError(message, "task")
        rows, weightless = _rows(column, ~np.isnan(table.checked(column, _AS_CLASSES)), counting)
        y = column.values[rows]
        if y.min() == y.max():
            raise _nothing_to_predict(column, f"the one value {y[0]:g}")
        return Target(y, rows, notes, weightless=weightless)

    if not is_categorical and study.task is None:
        table.checked(column, _AS_CLASSES)
    labels = labels_of(table, column)
    rows, weightless = _rows(column, labels.codes >= 0, counting)
    labels = labels.of_rows(rows)
    if len(labels.names) == 1:
        raise _nothing_to_predict(column, f"the one class {quoted(labels.names[0])}")
    if len(labels.names) > limits.CLASSES:
        raise InputError(
            f"The target {quoted(column.name)} has {len(labels.names):,} classes, such as "
            f"{listed(labels.names[:3])}; the limit is {limits.CLASSES}. Choose another target, "
            "or merge classes.",
            "target",
        )
    positive, why = _positive(labels, study.positive)
    if positive is not None:
        notes += (f"positive class {quoted(labels.names[positive])}{why}",)
    return Target(labels.codes, rows, notes, labels.names, positive, weightless)


def _task(column: Column, study: Study, is_categorical: bool) -> tuple[Task, str | None]:
    if study.task:
        return study.task, None
    if column.is_quantity:
        return "regression", "--numeric names the target"
    if is_categorical or column.kind in ("text", "boolean"):
        return "classification", "the target holds labels"
    count, rows = len(column.distinct), np.isfinite(column.values).sum()
    if count == 2:
        return "classification", "the target has two values"
    if not column.is_whole or (column.kind == "date" and column.notation.unit != PERIODS):
        return "regression", f"the target holds {column.kind}s"
    if 2 < count <= min(_FEW_VALUES, rows / 3):
        if study.reading_rules.codes_and_counts and _are_counts(column):
            return "regression", "the target holds counts"
        return "classification", f"the target has only {count} whole values"
    return "regression", f"the target has {count:,} different whole values"


def _are_counts(column: Column) -> bool:
    """From 0, with a peak in their lower half, from which they fall away to a thin tail."""
    if column.distinct[0] != 0 or column.distinct[-1] > _HIGHEST_COUNT:
        return False
    rows = np.bincount(column.values[~np.isnan(column.values)].astype(np.intp))
    if len(rows) == 3:  # Three classes often come in falling order too.
        return bool((2 * rows[1:] <= rows[:-1]).all() and 20 * rows[-1] <= rows.sum())
    peak = int(rows.argmax())
    for side in (rows[peak:], rows[peak::-1]):
        lowest = np.minimum.accumulate(side)
        if (side - lowest > _CHANCE_RISE * np.sqrt(side + lowest)).any():
            return False
    return bool(2 * peak < len(rows) and 4 * rows[-1] <= rows[peak])


def _positive(labels: Labels, wanted: str | None) -> tuple[int | None, str]:
    if wanted is None:
        if len(labels.names) != 2:
            return None, ""
        first, second = np.bincount(labels.codes)
        if first == second:
            return 1, ", the second of two equally common"
        return int(second < first), ", the rarer"
    if len(labels.names) != 2:
        message = f"--positive needs two classes, and the target has {len(labels.names)}."
        raise InputError(message, "positive")
    [position] = match_labels((wanted.strip(),), labels.names)
    if position < 0:
        advice = printable(suggest(wanted, labels.names))
        raise InputError(f"The target has no class {quoted(wanted)}. {advice}", "positive")
    return position, ""


def _rows(column: Column, known: Bools, counting: Bools | bool) -> tuple[Ints, Ints]:
    """Of the rows that have a target, those that count and those that do not."""
    rows, weightless = np.flatnonzero(known & counting), np.flatnonzero(known > counting)
    if len(rows) < FEWEST_ROWS:
        raise InputError(
            f"The target {quoted(column.name)} has a value in {counted(len(rows), 'row')}"
            f"{' of a weight above 0' * bool(len(weightless))}. "
            f"At least {FEWEST_ROWS} rows are needed.",
            "target",
        )
    return rows, weightless


def _nothing_to_predict(column: Column, what: str) -> InputError:
    message = f"The target {quoted(column.name)} has {what}, so there is nothing to predict."
    return InputError(f"{message} Choose another target, or add rows that differ.", "target")


def missing_target(table: Table, name: str, rows: Ints) -> list[Notice]:
    """A warning that counts the rows other than `rows`."""
    lines = np.delete(table.lines, rows)
    if not len(lines):
        return []
    message = (
        f"Left out {counted(len(lines), 'row')} with no {quoted(name)}, first on "
        f"{table.line_word} {lines[0]}. If such rows are unlike the others, the estimates do not "
        "hold for them."
    )
    return [Notice("missing-target", message)]
