"""Encoding the rows of `predict` and `--test` as the training data were."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tui_eval._core.data.dataset import Dataset, Feature, Notation
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.study.found import Found
from tui_eval._core.support.arrays import Floats, Ints, Targets
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.dataset.column_summaries import summarise_columns
from tui_eval._data.dataset.data_warnings import matched_labels, outliers
from tui_eval._data.dataset.groups_and_times import read_groups, read_times
from tui_eval._data.dataset.matrix import feature_matrix
from tui_eval._data.dataset.subgroup_columns import read_like
from tui_eval._data.dataset.target import missing_target
from tui_eval._data.dataset.text_columns import word_codes
from tui_eval._data.dataset.weight_column import counting_rows, weight_column_like, with_weights
from tui_eval._data.parsing.categories import as_numbers
from tui_eval._data.parsing.column_types import (
    PERIODS,
    column_as_trained,
    other_unit,
    two_readings,
    typed_column,
)
from tui_eval._data.parsing.dates import ALWAYS_ONE
from tui_eval._data.parsing.durations import CLOCK_UNITS
from tui_eval._data.parsing.labels import Labels, match_labels, spelled_labels
from tui_eval._data.parsing.numbers import differing_units
from tui_eval._data.parsing.spellings import label_key
from tui_eval._data.table import Column, Problem, Table, listed, namesakes, quoted

_NOTHING_FOUND = Found()


def build_test_set(
    table: Table,
    train: Dataset,
    group: str | None = None,
    time: str | None = None,
    found: Found = _NOTHING_FOUND,
) -> Dataset:
    """The table's rows that have a target, with the training data's features and classes.

    A group or a time that was `found` may have gaps, as it may in the training data.
    """
    target = train.target_format or Feature(train.target)
    *_, column = _find(table, (*train.features, target))
    y: Targets
    if train.classes:
        y, of_target = _classes(table, column, train.classes)
    else:
        column = _as_trained(table, column, target)
        y = table.checked(column)
        of_target = tuple(_outliers(table, [column], np.arange(len(table))))
    known, weight = y >= 0 if train.classes else ~np.isnan(y), weight_column_like(table, train)
    rows = np.flatnonzero(known & counting_rows(table, weight))
    if not len(rows):
        raise InputError(f"No row has a value of {quoted(train.target)}.")
    x, notices = encode_features(table, train.features, rows)
    grouping, timing = (table.find(name) if name else None for name in (group, time))
    groups = read_groups(table, grouping, rows, allow_gaps=bool(found.group)) if grouping else None
    times = read_times(table, timing, rows, allow_gaps=bool(found.time)) if timing else None
    by = read_like(table, train.by)
    notices += of_target + tuple(missing_target(table, train.target, np.flatnonzero(known)))
    notices += tuple(_of_groups(group, groups, train) if group else ())
    test = replace(
        train,
        x=x,
        y=y[rows],
        info=RowInfo(positions=rows, groups=groups.codes if groups else None, times=times),
        group_names=groups.names if groups else (),
        by=by,
        reading=table.reading,
        warnings=tuple(Notice(n.code, f"In the test file: {n.message}") for n in notices),
    )
    return with_weights(test, table, weight)


def _of_groups(name: str, groups: Labels | None, train: Dataset) -> Iterator[Notice]:
    if groups is None:
        yield Notice(
            "group-missing",
            f"There is no column {quoted(name)}, so the final interval counts rows as independent "
            "and may be too narrow. Add the column.",
        )
    elif shared := _known_groups(groups.names, train):
        yield Notice(
            "leakage",
            f"The training data has the same groups ({listed(shared, 3)}), so the final estimate "
            "is too good for new ones. Keep each group in one file.",
        )


def _known_groups(names: tuple[str, ...], train: Dataset) -> list[str]:
    known = set(map(label_key, train.group_names))
    return [name for name in names if name and label_key(name) in known]


def numeric_columns(table: Table, names: Sequence[str]) -> tuple[Floats, Ints]:
    """The rows × `names` values of the rows that have them all, and those rows' positions."""
    columns = [table.column(name, "column") for name in names]
    values = np.column_stack([table.checked(as_numbers(table, column)) for column in columns])
    positions = np.flatnonzero(~np.isnan(values).any(axis=1))
    return values[positions], positions


def _find(table: Table, features: Sequence[Feature]) -> list[Column]:
    """Each feature's column. Its name's case counts only where the training data had both."""
    exact = namesakes(feature.name for feature in features)
    exact |= {f.name for f in features if f.notation.has_namesake}
    lacking = exact.difference(table.names)
    if absent := [f.name for f in features if f.name in lacking or not table.find(f.name)]:
        raise InputError(
            f"The model needs {counted(len(absent), 'column')} that the file lacks: "
            f"{listed(absent, 20)}. The file has {listed(table.names, 20)}.",
            "data",
        )
    return [table.column(feature.name) for feature in features]


def encode_features(
    table: Table, features: tuple[Feature, ...], rows: Ints | None = None
) -> tuple[Floats, tuple[Notice, ...]]:
    """Those rows of the table, or all, laid out as `Dataset.x` is for these features."""
    rows = np.arange(len(table)) if rows is None else rows
    values: list[NDArray[Any]] = []
    notices, numbers = list(table.warnings), []
    for feature, column in zip(features, _find(table, features), strict=True):
        if feature.words:
            values.append(word_codes(table, column, feature))
            continue
        if feature.levels is None:
            column = _as_trained(table, column, feature)
            if (moved := _in_training_zone(column, feature.notation.utc_offset)) is not column:
                column = moved
                notices.append(_other_zone(column, feature))
            values.append(table.checked(column))
            numbers.append(column)
            for note in column.notes:
                if note.endswith(ALWAYS_ONE):
                    message = f"In {quoted(column.name)}, {note}. If not, pass --date-order."
                    notices.append(Notice("date-order", message))
            continue
        labels = spelled_labels(table, column.unmerged or column).with_gap_level()
        near = table.cell_format.rules.near_labels
        codes = np.array(match_labels(labels.names, feature.levels, near=near))[labels.codes]
        values.append(codes)
        if len(unseen := rows[codes[rows] < 0]):
            message = (
                f"Column {quoted(column.name)} has values that the training data lack, in "
                f"{counted(len(unseen), 'row')}: {listed(labels.of_rows(unseen).names)}. They "
                "count as none of the known values, so trust those predictions less."
            )
            notices.append(Notice("unseen-category", message))
    notices += _outliers(table, numbers, rows)
    return feature_matrix(features, values, rows), tuple(notices)


def _in_training_zone(column: Column, trained: float | None) -> Column:
    """Where only one of two files is in UTC, their hours are not those of the same clock."""
    own = column.notation.utc_offset
    if trained is None or column.utc_offsets is None or (own == 0) == (trained == 0):
        return column
    return replace(column, values=column.instants + trained / 24)


def _other_zone(column: Column, feature: Feature) -> Notice:
    return Notice(
        "time-zone",
        f"The times in {quoted(column.name)} were moved to UTC{feature.notation.utc_offset:+g}, "
        "where the training data end. If they have another offset there, write them with it.",
    )


def _outliers(table: Table, columns: Sequence[Column], rows: Ints) -> Iterator[Notice]:
    return outliers(
        summarise_columns(replace(table, columns=tuple(columns)), rows, {}, columns, {})
    )


def _as_trained(table: Table, column: Column, feature: Feature) -> Column:
    """A column that has to hold what a feature did: dates, times, or numbers in one unit."""
    column = column.as_numbers or column
    trained, unit = feature.notation, column.notation.unit
    if (unit == "%" and trained.may_be_percent) or (
        trained.unit == "%" and column.notation.may_be_percent
    ):
        trained = replace(trained, unit=unit)
    checks_unit = table.cell_format.rules.training_units
    has_row_of_units = trained.unit_under_name or column.notation.unit_under_name
    if has_row_of_units and not {unit, trained.unit} & {*CLOCK_UNITS, PERIODS}:
        if units := differing_units(column.notation, trained):
            return replace(column, problem=other_unit(*units, "the training data"))
        if unit != "%" and not trained.unit:
            trained = replace(trained, unit=unit)
    if feature.date_order:
        fits = column.date_order == feature.date_order and not column.problem
    elif column.kind not in ("number", "boolean"):
        fits = False
    elif not checks_unit:
        fits = unit not in CLOCK_UNITS or not pa.types.is_large_string(column.cells.type)
    elif pa.types.is_floating(column.cells.type) and unit in CLOCK_UNITS:
        fits = trained.unit in (*CLOCK_UNITS, "s")
    else:
        is_bare = not unit and trained.unit not in ("%", *CLOCK_UNITS)
        fits = (unit == trained.unit or is_bare) and not column.problem
    if not fits:
        needed = feature.notation.unit if checks_unit else None
        column = column_as_trained(feature, table.cells(column), table.cell_format, needed)
    if column.problem or not (problem := _other_marks(table, column, trained)):
        return column
    return replace(column, problem=problem)


def _other_marks(table: Table, column: Column, trained: Notation) -> Problem | None:
    """A number such as 7.700 that training would read otherwise, if nothing settles the marks."""
    cell_format, marks = table.cell_format, {trained.decimal, column.notation.decimal}
    if marks != {".", ","} or cell_format.decimal_from == "option":
        return None
    if cell_format.decimal_from == "cells" and not trained.has_thousands_mark:
        return None
    as_trained = replace(cell_format, decimal=trained.decimal, decimal_from="option")
    cells = table.cells(column)
    other = typed_column(column.name, cells, as_trained)
    differing = np.isfinite(column.values) & (other.values != column.values)
    if other.kind != "number" or other.problem or not differing.any():
        return None
    row = int(np.argmax(differing))
    why = f", and the training data have the decimal mark {quoted(trained.decimal)}"
    return two_readings(row, cells[row].as_py().strip(), why)


def _classes(
    table: Table, column: Column, classes: tuple[str, ...]
) -> tuple[Ints, tuple[Notice, ...]]:
    """Each row's class, or -1 where it has none; and a warning if some are spelt another way."""
    labels = spelled_labels(table, column.unmerged or column)
    known = ("", *classes)
    positions = match_labels(labels.names, known)
    codes: Ints = np.array([*positions, 0])[labels.codes]
    if (codes < 0).any():
        row = int(np.argmax(codes < 0))
        complaint = (
            f"the class {quoted(labels.names[labels.codes[row]])} is not in the training data, "
            f"which have {listed(classes)}. Correct it, or remove the row."
        )
        raise table.error(column, Problem(row, complaint))
    pairs = ((name, known[at]) for name, at in zip(labels.names, positions, strict=True) if at)
    return codes - 1, tuple(matched_labels(column.name, pairs))
