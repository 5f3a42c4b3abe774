"""`build_dataset`: assigns each column its role of target, feature, group or time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.data.summaries import FREE_TEXT, ZERO_WEIGHT, ColumnSummary
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.study.found import Found
from tui_eval._core.study.study import Study
from tui_eval._core.support.arrays import Ints, Targets
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._data.dataset import data_warnings, leakage
from tui_eval._data.dataset.column_summaries import summarise_columns
from tui_eval._data.dataset.groups_and_times import read_groups, read_times
from tui_eval._data.dataset.matrix import feature_matrix
from tui_eval._data.dataset.prediction_columns import source_columns, with_predictions
from tui_eval._data.dataset.subgroup_columns import read_subgroup_columns
from tui_eval._data.dataset.target import Target, missing_target, read_target, target_column
from tui_eval._data.dataset.text_columns import encode_text
from tui_eval._data.dataset.unnamed_roles import unnamed_roles
from tui_eval._data.dataset.unusable_columns import (
    UNREADABLE_DATES,
    columns_of_copies,
    is_too_wide,
    reason_to_leave_out,
    suits_codes,
)
from tui_eval._data.dataset.weight_column import counting_rows, with_weights
from tui_eval._data.parsing.categories import as_named
from tui_eval._data.parsing.labels import Labels, labels_of
from tui_eval._data.parsing.numbers import GAP_WORDS
from tui_eval._data.structure.copies import copy_groups
from tui_eval._data.structure.date_parts import with_joined_dates
from tui_eval._data.table import Column, Table, listed, quoted

NOT_CHOSEN = "not among the features"
_OTHER_ROLES = "For the whole column, --categorical reads it as labels and --drop leaves it out."


@dataclass(frozen=True)
class _Roles:
    """The columns that a study names."""

    target: Column
    features: dict[Column, None]
    drop: set[Column]
    categorical: set[Column]
    group: Column | None
    time: Column | None
    weight: Column | None


def build_dataset(table: Table, study: Study, taken: Mapping[str, str] | None = None) -> Dataset:
    """`taken` has the columns that a question keeps from the features, with the reasons."""
    table = with_joined_dates(as_named(table, study), [study.time])
    named = _named_roles(table, study)
    counting = counting_rows(table, named.weight)
    target = read_target(table, named.target, study, named.target in named.categorical, counting)
    rows = target.rows
    predictions = source_columns(table, study.predictions, target.classes)
    roles = dict.fromkeys(predictions, "prediction")
    roles |= {table.column(name): reason for name, reason in (taken or {}).items()}
    used, left_out = (
        ([], {}) if study.score_only else _choose_features(table, named, target, roles, study)
    )
    prose = [column for column in used if column.is_free_text]
    used = [column for column in used if not column.is_free_text]
    texts = [encode_text(table, column, _feature(table, column), rows) for column in prose]
    coded = [column for column, why in left_out.items() if suits_codes(column, why)]
    categories = {
        column: labels_of(table, column).of_rows(rows).with_gap_level()
        for column in (*used, *coded)
        if column.kind == "text" or column in named.categorical
    }
    encoded = [_encode(table, column, rows, categories.get(column)) for column in (*used, *coded)]
    features = tuple(
        replace(f, coded=True) if i >= len(used) else f for i, (f, _) in enumerate(encoded)
    ) + tuple(text.feature for text in texts)
    left_out |= dict.fromkeys(prose, FREE_TEXT)
    summaries = _summaries(table, named, target, [*used, *coded, *prose], categories)
    is_demo_task = (
        named.target.name == table.default_target
        and target.classes == (table.truth.classes if table.truth else ())
        and not study.score_only
    )
    found = Found.of(study.found)
    # A gap in a column that the user never named must not stop the run.
    group, time = named.group, named.time
    groups = read_groups(table, group, rows, allow_gaps=bool(found.group)) if group else None
    times = read_times(table, time, rows, allow_gaps=bool(found.time)) if time else None
    units = groups.codes if groups else None
    if found.copies and groups is None:
        units = copy_groups(columns_of_copies(table, named.target), rows)
    weightless = len(target.weightless)
    lost = {"no target": len(table) - len(rows) - weightless, ZERO_WEIGHT: weightless}
    dataset = Dataset(
        info=RowInfo(positions=rows, groups=units, times=times),
        group_names=groups.names if groups else (),
        time_name=time.name if time else None,
        by=read_subgroup_columns(table, study.by, {*named.categorical, named.group}),
        warnings=tuple(
            _warnings(table, named, target, [*used, *coded], features, left_out, summaries)
        ),
        x=feature_matrix(features, [*(v for _, v in encoded), *(t.codes for t in texts)], rows),
        spellings={code: word for text in texts for code, word in text.spellings.items()},
        y=target.y,
        features=features,
        target=named.target.name,
        target_format=_feature(table, named.target),
        classes=target.classes,
        positive=target.positive,
        truth=table.truth if is_demo_task and features[0].levels is None else None,
        suggested_models=table.suggested_models if is_demo_task else (),
        column_summaries=summaries,
        rows_left_out=tuple((reason, count) for reason, count in lost.items() if count),
        left_out=tuple((column.name, reason) for column, reason in left_out.items()),
        reading=(
            *table.reading,
            *_column_notes(named, [*used, *coded], features[: len(used)], groups),
            *(text.note for text in texts),
            *target.notes,
        ),
    )
    return with_predictions(with_weights(dataset, table, named.weight), table, study)


def _named_roles(table: Table, study: Study) -> _Roles:
    named = _Roles(
        target=target_column(table, study),
        features=dict.fromkeys(table.column(name, "features") for name in study.features),
        drop={table.column(name, "drop") for name in study.drop},
        categorical={table.column(name, "categorical") for name in study.categorical},
        group=table.column(study.group, "group") if study.group else None,
        time=table.column(study.time, "time") if study.time else None,
        weight=table.column(study.weight, "weight") if study.weight else None,
    )
    clashes = {
        "features": named.features,
        "drop": named.drop,
        "text": [table.find(name) for name in study.text],
        "group": [named.group],
        "weight": [named.weight],
    }
    for field, columns in clashes.items():
        if named.target in columns:
            message = f"{quoted(named.target.name)} is the target. Remove it from --{field}."
            raise InputError(message, field)
    if both := [column.name for column in named.features if column in named.drop]:
        message = f"Both --features and --drop name {listed(both)}. Remove it from one."
        raise InputError(message, "drop")
    return named


def _choose_features(
    table: Table, named: _Roles, target: Target, taken: Mapping[Column, str], study: Study
) -> tuple[list[Column], dict[Column, str]]:
    """The columns to use, and the reason for leaving out each of the others."""
    roles = dict.fromkeys(named.drop, "dropped") | {named.group: "group"}
    roles |= dict(taken) | {named.weight: "weight"}
    others = [column for column in table.columns if column is not named.target]
    unnamed = [c for c in others if c not in roles and c not in named.categorical]
    roles.update(unnamed_roles(unnamed, target, study).items())
    is_alone = sum(column not in roles for column in others) == 1
    left_out = {}
    for column in others:
        if column in named.features:
            continue
        reason = roles.get(column) or (NOT_CHOSEN if named.features else None)
        if not reason and column not in named.categorical and column is not named.time:
            reason = reason_to_leave_out(
                column, target.rows, is_alone=is_alone, rules=table.cell_format.rules
            )
        if reason:
            left_out[column] = reason
    used = list(named.features) or [column for column in others if column not in left_out]
    if not used and not any(suits_codes(column, why) for column, why in left_out.items()):
        reasons = [f"{quoted(column.name)} ({reason})" for column, reason in left_out.items()]
        advice = (
            f"Left out: {', '.join(reasons[:10])}. A column named in --features is always used."
            if reasons
            else "The file has one column only: check --separator."
        )
        raise InputError(f"No column is left to predict from. {advice}", "features")
    return used, left_out


def _encode(
    table: Table, column: Column, rows: Ints, labels: Labels | None
) -> tuple[Feature, Targets]:
    if labels is None:
        return _feature(table, column), table.checked(column, _OTHER_ROLES)
    codes = np.full(len(table), -1, dtype=np.int32)
    codes[rows] = labels.codes
    coded = is_too_wide(len(labels.names), len(rows))
    return replace(_feature(table, column, labels.names), coded=coded), codes


def _summaries(
    table: Table,
    named: _Roles,
    target: Target,
    used: list[Column],
    categories: dict[Column, Labels],
) -> tuple[ColumnSummary, ...]:
    roles = dict.fromkeys(used, "feature") | {named.target: "target"}
    if target.classes:
        categories = categories | {named.target: Labels(target.classes, target.y.astype(np.intp))}
    numbers = [column for column in roles if column not in categories and not column.is_free_text]
    return summarise_columns(table, target.rows, roles, numbers, categories)


def _feature(table: Table, column: Column, levels: tuple[str, ...] | None = None) -> Feature:
    notation = column.notation
    if column.name in table.namesakes:
        notation = replace(notation, has_namesake=True)
    return Feature(column.name, levels, None if levels else column.date_order, notation=notation)


def _column_notes(
    named: _Roles, used: list[Column], features: Sequence[Feature], groups: Labels | None
) -> list[str]:
    """Each assumption once, with the columns that it was made for."""
    names = defaultdict(list)
    for column in dict.fromkeys(filter(None, [*used, named.target, named.time, named.group])):
        for note in () if column.problem else column.notes:
            names[note].append(column.name)
    for feature in features:
        if feature.date_order:
            names["dates count days since 1970"].append(feature.name)
        for level in feature.levels or ():
            if level and level.lower() in GAP_WORDS:
                names[f"{quoted(level)} is a category"].append(feature.name)
    for group in groups.names if groups else ():
        if named.group and group.lower() in GAP_WORDS:
            names[f"{quoted(group)} is a group"].append(named.group.name)
    return [f"{note} in {listed(columns, 3)}" for note, columns in names.items()]


def _warnings(
    table: Table,
    named: _Roles,
    target: Target,
    used: list[Column],
    features: Sequence[Feature],
    left_out: dict[Column, str],
    summaries: Sequence[ColumnSummary],
) -> Iterator[Notice]:
    name = named.target.name
    yield from table.warnings
    yield from missing_target(table, name, np.append(target.rows, target.weightless))
    yield from data_warnings.rare_classes(target)
    yield from data_warnings.gap_like_classes(name, target.classes)
    yield from data_warnings.similar_labels(name, target.classes)
    for feature in (feature for feature in features if feature.levels and not feature.coded):
        yield from data_warnings.similar_labels(feature.name, feature.levels or ())
    for column, reason in left_out.items():
        if reason == UNREADABLE_DATES and column.problem:
            yield Notice("unreadable-dates", f"Left out. {table.error(column, column.problem)}")
    yield from list(data_warnings.total_row(table, target)) or data_warnings.outliers(summaries)
    yield from leakage.leaking_features(used, target)
