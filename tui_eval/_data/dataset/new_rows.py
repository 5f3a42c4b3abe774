"""Encoding the rows of `predict` and `--test` as the training data were."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tui_eval._core.arrays import Floats, Ints, Targets
from tui_eval._core.dataset import Dataset, Feature
from tui_eval._core.errors import InputError
from tui_eval._core.result import Notice
from tui_eval._core.text import counted
from tui_eval._data.dataset.groups_and_times import read_groups, read_times
from tui_eval._data.dataset.matrix import feature_matrix
from tui_eval._data.dataset.subgroup_columns import read_like
from tui_eval._data.dataset.target import missing_target
from tui_eval._data.parsing.column_types import numeric_column
from tui_eval._data.parsing.labels import Labels, match_labels, spelled_labels
from tui_eval._data.table import Column, Problem, Table, listed, quoted


def build_test_set(
    table: Table, train: Dataset, group: str | None = None, time: str | None = None
) -> Dataset:
    """The table's rows that have a target, with the training data's features and classes."""
    try:
        _require(table, [*(feature.name for feature in train.features), train.target])
        column = table.column(train.target)
        y = _classes(table, column, train.classes) if train.classes else _numbers(table, column)
        rows = np.flatnonzero(y >= 0 if train.classes else ~np.isnan(y))
        if not len(rows):
            raise InputError(f"No row has a value of {quoted(train.target)}.")
        x, notices = encode_features(table, train.features, rows)
        grouping, timing = (table.find(name) if name else None for name in (group, time))
        groups = read_groups(table, grouping, rows) if grouping else None
        times = read_times(table, timing, rows) if timing else None
        by = read_like(table, train.by)
    except InputError as error:
        raise InputError(f"In the test file: {error}", "test") from None
    notices += tuple(missing_target(table, train.target, rows))
    notices += tuple(_of_groups(group, groups, train) if group else ())
    return replace(
        train,
        x=x,
        y=y[rows],
        positions=rows,
        groups=groups.codes if groups else None,
        group_names=groups.names if groups else (),
        times=times,
        by=by,
        reading=table.reading,
        warnings=tuple(Notice(n.code, f"In the test file: {n.message}") for n in notices),
    )


def _of_groups(name: str, groups: Labels | None, train: Dataset) -> Iterator[Notice]:
    if groups is None:
        yield Notice(
            "group-missing",
            f"There is no column {quoted(name)}, so the final interval counts rows as independent "
            "and may be too narrow. Add the column.",
        )
    elif shared := sorted(set(groups.names) & set(train.group_names)):
        yield Notice(
            "leakage",
            f"The training data has the same groups ({listed(shared, 3)}), so the final estimate "
            "is too good for new ones. Keep each group in one file.",
        )


def numeric_columns(table: Table, names: Sequence[str]) -> tuple[Floats, Ints]:
    """The rows × `names` values of the rows that have them all, and those rows' positions."""
    values = np.column_stack([_numbers(table, table.column(name, "column")) for name in names])
    positions = np.flatnonzero(~np.isnan(values).any(axis=1))
    return values[positions], positions


def _require(table: Table, names: Sequence[str]) -> None:
    if absent := [name for name in names if not table.find(name)]:
        raise InputError(
            f"The model needs {counted(len(absent), 'column')} that the file lacks: "
            f"{listed(absent, 20)}. The file has {listed(table.names, 20)}.",
            "data",
        )


def encode_features(
    table: Table, features: tuple[Feature, ...], rows: Ints | None = None
) -> tuple[Floats, tuple[Notice, ...]]:
    """Those rows of the table, or all, laid out as `Dataset.x` is for these features."""
    rows = np.arange(len(table)) if rows is None else rows
    _require(table, [feature.name for feature in features])
    values: list[Targets] = []
    notices = list(table.warnings)
    for feature in features:
        column = table.column(feature.name)
        if feature.levels is None:
            values.append(_numbers(table, column, feature.date_order))
            continue
        labels = spelled_labels(table, column).with_gap_level()
        codes = np.array(match_labels(labels.names, feature.levels))[labels.codes]
        values.append(codes)
        if len(unseen := rows[codes[rows] < 0]):
            message = (
                f"Column {quoted(column.name)} has values that the training data lack, in "
                f"{counted(len(unseen), 'row')}: {listed(labels.of_rows(unseen).names)}. They "
                "count as none of the known values, so trust those predictions less."
            )
            notices.append(Notice("unseen-category", message))
    return feature_matrix(features, values, rows), tuple(notices)


def _numbers(table: Table, column: Column, date_order: str | None = None) -> Floats:
    """A column that has to hold numbers or, given the order of their parts in training, dates."""
    kinds = ("date",) if date_order else ("number", "boolean")
    if column.kind not in kinds or (date_order and column.problem):
        column = numeric_column(column.name, table.cells(column), table.missing, date_order)
    return table.checked(column)


def _classes(table: Table, column: Column, classes: tuple[str, ...]) -> Ints:
    """Each row's class, or -1 where it has none."""
    labels = spelled_labels(table, column)
    codes: Ints = np.array([*match_labels(labels.names, ("", *classes)), 0])[labels.codes]
    if (codes < 0).any():
        row = int(np.argmax(codes < 0))
        complaint = (
            f"the class {quoted(labels.names[labels.codes[row]])} is not in the training data, "
            f"which have {listed(classes)}. Correct it, or remove the row."
        )
        raise table.error(column, Problem(row, complaint))
    return codes - 1
