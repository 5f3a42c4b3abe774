"""The columns that `--prediction` and `--series` name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.references import History, PredictionColumn
from tui_eval._core.study.study import Study
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.dataset.data_warnings import matched_labels
from tui_eval._data.dataset.groups_and_times import read_series
from tui_eval._data.dataset.target import FEWEST_ROWS
from tui_eval._data.parsing.column_types import other_unit
from tui_eval._data.parsing.durations import CLOCK_UNITS
from tui_eval._data.parsing.labels import labels_of, match_labels
from tui_eval._data.parsing.numbers import differing_units
from tui_eval._data.table import Column, Problem, Table, listed, loose, quoted

_FIELD = "predictions"
_WRITTEN_BY_PREDICT = "prediction"
_ROUNDING_OF_A_PROBABILITY = 0.005
_PROBABILITY = r"(?:p|pr|prob|proba|probs|probability|pred|prediction|predicted|score)"
_NAMES_A_CLASS = (
    rf"(?P<stem>(?:.*[-_. ])?{_PROBABILITY}(?:[_ ]of)?)(?:[-_. ]class)?[-_. :=]+(?P<label>.+)",
    rf"(?P<label>.+?)[-_. ](?P<stem>{_PROBABILITY})",
)
_SURELY_PROBABILITY = r"(?i)prob|\.pred"


def with_predictions(dataset: Dataset, table: Table, study: Study) -> Dataset:
    """The dataset of this table, with its columns of predictions and its target's history."""
    read = (_read(table, name, dataset) for name in study.predictions)
    y = np.full(len(table), np.nan)
    y[dataset.info.positions] = dataset.y
    timing = table.find(study.time) if study.time else None
    times = (timing.as_numbers or timing).instants if timing else None
    history = History(y=y, times=times, series=np.zeros(len(y), dtype=np.intp))
    if study.series:
        labels = read_series(table, [table.column(name, "series") for name in study.series])
        history = replace(history, series=labels.codes, series_names=labels.names)
    columns = tuple({column.name: column for column in read}.values())
    dataset = replace(dataset, predictions=columns, history=history)
    notices = (*_reversed(dataset), *_respelt(dataset, table))
    dataset = replace(dataset, warnings=(*dataset.warnings, *notices))
    return _on_predicted_rows(dataset, table) if study.score_only else dataset


def source_columns(table: Table, names: Sequence[str], classes: Sequence[str]) -> list[Column]:
    """Every column that these predictions are read from."""
    return [
        column
        for name in names
        for column in (*filter(None, [table.find(name)]), *_per_class(table, name, classes))
    ]


def _on_predicted_rows(dataset: Dataset, table: Table) -> Dataset:
    """Only the rows that every column predicts, so that all are compared on the same ones."""
    if not dataset.predictions:
        raise InputError(
            f"Name a column of predictions with --prediction. The columns are "
            f"{listed(table.names, 60)}.",
            _FIELD,
        )
    known = np.array([column.known[dataset.info.positions] for column in dataset.predictions])
    complete = known.all(axis=0)
    if complete.all():
        return dataset
    gaps = ", ".join(
        f"{quoted(column.name)} lacks {np.count_nonzero(~own):,}"
        for column, own in zip(dataset.predictions, known, strict=True)
        if not own.all()
    )
    if complete.sum() < FEWEST_ROWS:
        raise InputError(
            f"Only {counted(int(complete.sum()), 'row')} of {len(dataset):,} can be scored: "
            f"{gaps}. Score the columns one at a time.",
            _FIELD,
        )
    first = dataset.info.positions[complete.argmin()]
    notice = Notice(
        "missing-prediction",
        f"Left out {counted(int((~complete).sum()), 'row')} with no prediction ({gaps}), "
        f"first on {table.line_word} {table.lines[first]}. If such "
        "rows are harder than the others, the estimates are too good.",
    )
    return replace(
        dataset.take(np.flatnonzero(complete)),
        rows_left_out=(*dataset.rows_left_out, ("no prediction", int((~complete).sum()))),
        warnings=(*dataset.warnings, notice),
    )


def _reversed(dataset: Dataset) -> Iterator[Notice]:
    """The positive class is the rarer by default, which the maker of a column may not know."""
    if (positive := dataset.positive) is None:
        return
    for column in dataset.predictions:
        known = column.known[dataset.info.positions]
        values, actual = (
            column.values[dataset.info.positions[known], positive],
            dataset.y[known] == positive,
        )
        if column.output == "labels" or not 0 < actual.sum() < len(actual):
            continue
        error = values.std() * np.sqrt(1 / actual.sum() + 1 / (~actual).sum())
        if values[~actual].mean() - values[actual].mean() > 3 * error:
            ours, other = (quoted(dataset.classes[code]) for code in (positive, 1 - positive))
            yield Notice(
                "reversed-prediction",
                f"Column {quoted(column.name)} is read as high for the positive class {ours}, but "
                f"is higher for {other}. If it predicts that class, pass --positive {other}.",
            )


def _respelt(dataset: Dataset, table: Table) -> Iterator[Notice]:
    for column in dataset.predictions:
        if dataset.classes and column.output == "labels":
            names = labels_of(table, table.column(column.name)).names
            classes = (dataset.classes[code] for code in match_labels(names, dataset.classes))
            yield from matched_labels(column.name, zip(names, classes, strict=True))


def _read(table: Table, name: str, dataset: Dataset) -> PredictionColumn:
    if per_class := _per_class(table, name, dataset.classes):
        shares = _class_probabilities(table, per_class)
        if loose(name) != _WRITTEN_BY_PREDICT:
            stem, _ = _stem_and_class(table, per_class[0].name, dataset.classes)
            return PredictionColumn(stem.partition("(")[0], "probabilities", shares)
    column = table.column(name, _FIELD)
    if column.name == dataset.target:
        raise InputError(f"{quoted(column.name)} is the target, and no prediction of it.", _FIELD)
    if np.isnan(column.values).all():
        raise InputError(f"Column {quoted(column.name)} holds no prediction.", _FIELD)
    if not dataset.classes:
        target = table.column(dataset.target).notation
        are_times = {column.notation.unit, target.unit} <= set(CLOCK_UNITS)
        if not are_times and (units := differing_units(column.notation, target)):
            raise table.error(column, other_unit(*units, "the target"))
        return PredictionColumn(column.name, "labels", _numbers(table, column))
    if (called := _labels(table, column, dataset.classes)) is None:
        return _for_two_classes(table, column, dataset)
    # The probabilities beside it say more, unless a threshold other than ½ gave its labels.
    if per_class and (np.vecdot(called, shares) == shares.max(axis=1)).all():
        return PredictionColumn(column.name, "probabilities", shares)
    return PredictionColumn(column.name, "labels", called)


def _per_class(table: Table, name: str, classes: Sequence[str]) -> list[Column]:
    """The columns `p(CLASS)`, if the name is "p", one of them, or that of their labels."""
    if classes and (len(classes) > 2 or not table.find(name)):
        wanted, _ = _stem_and_class(table, name, classes)
        named = ((_stem_and_class(table, c.name, classes), c) for c in table.columns)
        own = {code: c for (stem, code), c in named if code >= 0 and loose(stem) == loose(wanted)}
        if len(own) == len(classes):
            return [own[code] for code in range(len(classes))]
    stem, bracket, _ = name.strip().partition("(")
    if loose(name) == _WRITTEN_BY_PREDICT:
        stem = "p"
    elif table.find(name) and (not bracket or len(classes) == 2):
        return []
    start = loose(f"{stem}(")
    alike = [column for column in table.columns if loose(column.name).startswith(start)]
    by_code = {_class_named(column, classes): column for column in alike}
    found = [table.find(f"{stem}({name})") or by_code.get(i) for i, name in enumerate(classes)]
    return [column for column in found if column] if all(found) else []


def _class_named(column: Column, classes: Sequence[str]) -> int:
    """The class in a name such as p(yes), in any of its spellings; or -1."""
    ends = (column.name[mark.end() : -1] for mark in re.finditer(r"\((?=.*\)$)", column.name))
    return next((code for code in match_labels(tuple(ends), tuple(classes)) if code >= 0), -1)


def _stem_and_class(table: Table, name: str, classes: Sequence[str]) -> tuple[str, int]:
    """Of a name such as .pred_yes or yes_prob, what is left and its class; or else it and -1."""
    for pattern in _NAMES_A_CLASS if table.cell_format.rules.class_in_name else ():
        if found := re.fullmatch(pattern, name, re.IGNORECASE):
            labels = (found["label"], found["label"].replace("_", " "))
            # The y of y_prob is no "yes", and pred_1 may be a first model's.
            code = max(match_labels(labels, tuple(classes), near=len(labels[0]) > 1))
            is_numbered = labels[0].isdigit() and not re.search(_SURELY_PROBABILITY, found["stem"])
            if code >= 0 and not is_numbered:
                return found["stem"], code
    return name, -1


def _class_probabilities(table: Table, columns: Sequence[Column]) -> Floats:
    shares = np.column_stack([_numbers(table, column) for column in columns])
    totals = shares.sum(axis=1, keepdims=True)
    slack = _ROUNDING_OF_A_PROBABILITY * len(columns) + 1e-9
    if (wrong := (shares < 0).any(axis=1) | (np.abs(totals[:, 0] - 1) > slack)).any():
        names = listed([column.name for column in columns])
        complaint = f"{names} are no probabilities, which lie from 0 to 1 and sum to 1."
        raise table.error(columns[0], Problem(int(wrong.argmax()), complaint, _FIELD))
    return np.asarray(shares / totals)


def _numbers(table: Table, column: Column) -> Floats:
    if column.kind == "text":
        row = int(np.argmax(~np.isnan(column.values)))
        complaint = "it holds text, where a prediction must be a number."
        raise table.error(column, column.problem or Problem(row, complaint, _FIELD))
    return table.checked(column)


def _labels(table: Table, column: Column, classes: tuple[str, ...]) -> Floats | None:
    """A 0/1 column for each class. `None` for numbers that are not the classes' own."""
    may_be_scores = len(classes) == 2 and column.kind != "text"
    if may_be_scores and len(column.distinct) > 2:
        return None
    labels = labels_of(table, column)
    matched = np.array(match_labels(labels.names, classes))
    if (matched >= 0).all():
        called: Floats = np.eye(len(classes))[matched[labels.codes]]
        called[labels.codes < 0] = np.nan
        return called
    if may_be_scores:
        return None
    row = int(np.argmax((matched[labels.codes] < 0) & (labels.codes >= 0)))
    advice = "Correct it, or pass it to --missing."
    if column.kind != "text":
        advice = (
            f"{len(classes)} classes need labels, or one column p(CLASS) of probabilities for "
            "each. If the target is a quantity, pass --task regression."
        )
    label = quoted(labels.names[labels.codes[row]])
    complaint = f"{label} is none of the classes {listed(classes)}. {advice}"
    raise table.error(column, Problem(row, complaint, _FIELD))


def _for_two_classes(table: Table, column: Column, dataset: Dataset) -> PredictionColumn:
    """Numbers that are high for the positive class, unless a name such as p(no) says otherwise."""
    values = table.checked(column)
    _, by_stem = _stem_and_class(table, column.name, dataset.classes)
    named = max(_class_named(column, dataset.classes), by_stem)
    code = named if named >= 0 else dataset.positive
    are_shares = column.distinct[0] >= 0 and column.distinct[-1] <= 1
    pair = (1 - values if are_shares else -values, values)
    both = np.column_stack(pair if code else pair[::-1])
    return PredictionColumn(column.name, "probabilities" if are_shares else "scores", both)
