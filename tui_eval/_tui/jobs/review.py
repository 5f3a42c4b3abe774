"""Looking over a study after each edit: its file, its columns' roles, and its plan."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from tui_eval._core.errors import InputError
from tui_eval._core.study import OPTIONS, Study
from tui_eval._tui.jobs.data import DataView, view_data
from tui_eval._tui.jobs.plan import Menu, Outline, make_menu, outline_plan

if TYPE_CHECKING:
    from tui_eval._data.table import Table
    from tui_eval._tui.child.bench import Bench

_COLUMNS_TRIED = 5


@dataclass(frozen=True, kw_only=True)
class Sight:
    """All that follows from the file and the roles alone."""

    stamp: object = None
    data: DataView | None = None
    menu: Menu | None = None


@dataclass(frozen=True, kw_only=True)
class Review:
    study: Study
    """With a target, and with its columns spelled as the file spells them."""
    sight: Sight | None
    """`None` where the one that the app has still holds."""
    outline: Outline | None = None
    error: InputError | None = None


def review_study(bench: Bench, study: Study, known_stamp: object) -> Review:
    bench.look_again(study)
    try:
        table = bench.table(study)
    except InputError as error:
        return Review(study=study, sight=Sight(), error=error)
    study = _spelled_as_in(table, study)
    try:
        dataset = bench.dataset(study)
    except InputError as error:
        return Review(study=study, sight=Sight(data=view_data(table, None)), error=error)
    sight = None
    if (stamp := bench.stamp(study)) != known_stamp:
        menu = make_menu(dataset, bench.catalogue)
        sight = Sight(stamp=stamp, data=view_data(table, dataset), menu=menu)
    try:
        return Review(study=study, sight=sight, outline=outline_plan(bench, study))
    except InputError as error:
        return Review(study=study, sight=sight, error=error)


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
    """The last column, passing over any that cannot be predicted, such as names or remarks."""
    from tui_eval._data.dataset.target import read_target

    for column in reversed(table.columns[-_COLUMNS_TRIED:]):
        with contextlib.suppress(InputError):
            if column.problem is None:
                read_target(table, column, study, is_categorical=False)
            return column.name
    return table.names[-1]
