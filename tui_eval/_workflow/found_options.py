"""The group, time and series that a study leaves to be found in its table."""

import contextlib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tui_eval._core.study.found import Found
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.prediction_columns import source_columns
from tui_eval._data.dataset.target import target_column
from tui_eval._data.dataset.unusable_columns import columns_of_copies
from tui_eval._data.parsing.categories import as_named
from tui_eval._data.readers.formats import read_table
from tui_eval._data.structure.copies import has_copies
from tui_eval._data.structure.date_parts import with_joined_dates
from tui_eval._data.structure.finding import Structure, find_structure
from tui_eval._data.structure.groups import find_group
from tui_eval._data.structure.held_back import is_later, shares_groups
from tui_eval._data.structure.series import find_series
from tui_eval._data.structure.survey import Survey
from tui_eval._data.table import Column, Table
from tui_eval._engine.plan.methods import build_methods, resamplings_of, selecting_key
from tui_eval._host.catalogue import Catalogue


def found_options(
    study: Study,
    table: Table,
    catalogue: Catalogue,
    test: Table | None = None,
    taken: Collection[str] = (),
) -> dict[str, Any]:
    """The fields of the study that spell out what was found, so that nothing is looked for again.

    What the user names comes first: a group, splits, a time, an evaluator, and a test file.
    The columns that the question has `taken` are no time, and a group only if no other is.
    """
    if study.independent or study.group or study.splits:
        return {}
    table = as_named(table, study)
    target = target_column(table, study)
    weights = [table.column(study.weight, "weight")] if study.weight else []
    ignored = [*source_columns(table, study.predictions, ()), *weights]
    survey = Survey.of(table, target, [*ignored, *map(table.column, taken)])
    if not survey.columns:
        return {}
    as_features = (*study.features, *study.categorical, *study.numeric, *study.text)
    features = [table.find(name) for name in as_features]
    no_groups = [column.name for column in features if column]
    seen = find_structure(survey, no_groups)
    if taken and not seen.group:
        # Subjects who are numbered as they enter foretell censoring, and are subjects all the same.
        seen = replace(seen, group=find_group(Survey.of(table, target, ignored), no_groups))
    named = (
        with_joined_dates(table, [study.time]).column(study.time, "time") if study.time else None
    )
    keeps_order = in_order(study, catalogue)
    time, group = _to_split_by(study, table, seen, named, keeps_order, test)
    may_have_copies = not (time or group or keeps_order or study.score_only)
    found = Found(
        group=seen.group.name if seen.group else None,
        time=seen.timeline.time.name if seen.timeline and not named else None,
        copies=may_have_copies and _has_copies(table, target),
    )
    options: dict[str, Any] = {"independent": True, "found": found.entries}
    if group:
        options["group"] = group.name
    if time:
        series = study.series or tuple(each.name for each in find_series(survey, time) or ())
        options |= {"time": study.time or time.name, "series": series}
    return options


def in_order(study: Study, catalogue: Catalogue) -> bool | None:
    """Whether the evaluator that selects keeps the order of time. `None` if none is named."""
    # The plan reports a faulty spec, against its own field.
    with contextlib.suppress(InputError):
        if evaluators := build_methods(study.evaluators, "evaluator", catalogue):
            criteria = build_methods(study.criteria, "criterion", catalogue)
            resamplings = resamplings_of(evaluators)
            selecting = resamplings.get(selecting_key(study.select_by, evaluators | criteria))
            return any(
                each.ordered for each in ([selecting] if selecting else resamplings.values())
            )
    return None


def _to_split_by(
    study: Study,
    table: Table,
    seen: Structure,
    named: Column | None,
    keeps_order: bool | None,
    test: Table | None,
) -> tuple[Column | None, Column | None]:
    """The time or the group, or neither."""
    if named and keeps_order is not False:
        return named, None
    time = seen.timeline.time if seen.timeline else None
    if time and keeps_order:
        return time, None
    group, follows_time = seen.group, seen.follows_time
    if (time or group) and (test := test or _test_table(study)):
        if group and shares_groups(table, group, test):
            group = None
        has_new_groups = group is not None and test.find(group.name) is not None
        follows_time = bool(time and is_later(time, test) and (follows_time or not has_new_groups))
    if follows_time and keeps_order is None and not study.score_only:
        return time, None
    return None, group


def _test_table(study: Study) -> Table | None:
    """A first look. A pipe can be read only once, and the plan reports a faulty file."""
    if study.test and Path(study.test).expanduser().is_file():
        with contextlib.suppress(InputError):
            return read_table(study.test, study)
    return None


def _has_copies(table: Table, target: Column) -> bool:
    rows = np.flatnonzero(~np.isnan(target.values))
    return has_copies(columns_of_copies(table, target), rows)
