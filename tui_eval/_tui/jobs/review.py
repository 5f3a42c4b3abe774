"""Validates a study after each edit: its file, its columns' roles, and its plan."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._core.support.errors import InputError
from tui_eval._tui.jobs.data import DataView, view_data
from tui_eval._tui.jobs.plan import PlanChoices, PlanSummary, plan_choices, summarise_plan
from tui_eval._tui.jobs.remedies import find_remedies

if TYPE_CHECKING:
    from tui_eval._data.table import Table
    from tui_eval._tui.child.context import ChildContext

_COLUMNS_TRIED = 5


@dataclass(frozen=True, kw_only=True)
class DataReview:
    """The part of a review that depends only on the file and the columns' roles."""

    cache_key: object = None
    data: DataView | None = None
    choices: PlanChoices | None = None


@dataclass(frozen=True, kw_only=True)
class Review:
    study: Study
    """With a target, and with its columns spelled as the file spells them."""
    of_data: DataReview | None
    """The review of the data, or `None` where the app's last one still holds."""
    plan: PlanSummary | None = None
    error: InputError | None = None


def review_study(context: ChildContext, study: Study, known_key: object) -> Review:
    context.check_file(study)
    try:
        table = context.table(study)
    except InputError as error:
        return Review(study=study, of_data=DataReview(), error=error)
    study = _spelled_as_in(table, study)
    try:
        dataset = context.dataset(study)
    except InputError as error:
        view = view_data(table, None)
        view = replace(view, remedies=find_remedies(table, study, view, error))
        return Review(study=study, of_data=DataReview(data=view), error=error)
    of_data = None
    if (cache_key := context.cache_key(study)) != known_key:
        choices = plan_choices(dataset, context.catalogue)
        view = replace(view_data(table, dataset), found=context.found(study))
        view = replace(view, remedies=find_remedies(table, study, view, None))
        of_data = DataReview(cache_key=cache_key, data=view, choices=choices)
    try:
        return Review(study=study, of_data=of_data, plan=summarise_plan(context, study))
    except InputError as error:
        return Review(study=study, of_data=of_data, error=error)


def _spelled_as_in(table: Table, study: Study) -> Study:
    from tui_eval._workflow.prepare import with_whole_names

    study = with_whole_names(study, table)

    def spelled(name: str) -> str:
        column = table.find(name)
        return name if column is None else column.name

    target = study.target or table.default_target or _proposed_target(table, study)
    study, changes = replace(study, target=target), dict[str, Any]()
    for field, option in OPTIONS.items():
        if option.names_columns and (names := getattr(study, field)):
            changes[field] = tuple(map(spelled, names)) if option.repeats else spelled(names)
    return replace(study, **changes)


def _proposed_target(table: Table, study: Study) -> str:
    """The last column, passing over dates, and what cannot be predicted, such as remarks."""
    from tui_eval._data.dataset.target import read_target

    for column in reversed(table.columns[-_COLUMNS_TRIED:]):
        if column.kind == "date":
            continue
        with contextlib.suppress(InputError):
            if column.problem is None:
                read_target(table, column, study, is_categorical=False)
            return column.name
    return table.names[-1]
