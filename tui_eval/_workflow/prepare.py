"""From a study to a plan: reading its data, its test file and its splits."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.kinds import Kind
from tui_eval._core.study.options import columns_named
from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.option_columns import OptionColumn, with_option_columns
from tui_eval._data.readers.formats import read_table
from tui_eval._data.readers.source import OnProgress, unwatched
from tui_eval._data.structure.date_parts import with_joined_dates
from tui_eval._data.table import Expected, Table, loose
from tui_eval._engine.plan.methods import build_methods
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.plan.planning import make_plan, with_usable_features
from tui_eval._host.catalogue import Catalogue
from tui_eval._questions.choice import question_of
from tui_eval._questions.question import Posed, Question
from tui_eval._store.splits_file import read_splits
from tui_eval._workflow.found_options import found_options
from tui_eval._workflow.posed_plan import PosedPlan

_READING_COLUMNS: dict[str, Kind] = {"evaluators": "evaluator", "metrics": "metric"}
_FOR_BOTH_FILES = {
    "decimal": " It holds for both files, so if their marks differ, save them alike instead.",
    "sheet": " --sheet holds for both files, so name their sheets alike, or pass its number.",
}


def prepare(
    study: Study,
    catalogue: Catalogue,
    table: Table | None = None,
    test: Table | None = None,
    *,
    on_reading: OnProgress = unwatched,
) -> Plan:
    """The tables are those of `study.data` and `study.test`, where they are already read."""
    if table is None:
        if study.data is None:
            raise InputError("Name a data file, or a demo such as demo:breast-cancer.", "data")
        table = read_table(study.data, study, on_progress=on_reading)
    study = with_whole_names(study, table)
    return plan_posed(pose(table, study, catalogue, test), study, catalogue, test)


def pose(table: Table, study: Study, catalogue: Catalogue, test: Table | None = None) -> Posed:
    """The study's question, and the dataset that it makes of the table."""
    question = question_of(study)
    found = {}
    if question.takes_found_structure:
        found = found_options(study, table, catalogue, test, question.own_columns(table, study))
    posed = question.pose(table, replace(study, **found))
    asked = option_columns(study, catalogue)
    if asked and question.has_own_rows:
        message = f"\"{asked[0].spec}\" reads a column, and a forecast's rows are not the file's."
        raise InputError(f"{message} Choose another.", asked[0].field)
    dataset = with_option_columns(posed.dataset, table, asked)
    return replace(posed, dataset=dataset, found={**found, **posed.found})


def option_columns(study: Study, catalogue: Catalogue) -> tuple[OptionColumn, ...]:
    """The columns that the options of the study's evaluators and metrics name."""
    asked: list[OptionColumn] = []
    for field, kind in _READING_COLUMNS.items():
        # The plan reports a faulty spec.
        with contextlib.suppress(InputError):
            for method in build_methods(getattr(study, field), kind, catalogue).values():
                named = columns_named(method.instance).items()
                asked += (OptionColumn(name, how, field, method.label) for name, how in named)
    return tuple(asked)


def plan_posed(posed: Posed, asked: Study, catalogue: Catalogue, test: Table | None = None) -> Plan:
    """As `prepare`, for a question that is already posed."""
    study = replace(asked, **posed.found)
    splits = (
        read_splits(Path(study.splits).expanduser(), posed.table_rows) if study.splits else None
    )
    # Unused features go before the test file is read, so that it need not have their columns.
    dataset = with_usable_features(posed.dataset, study, catalogue)
    if (test_set := _test_set(posed.question, study, dataset, test, catalogue)) is not None:
        skipped = (f"in the test file, {n}" for n in test_set.reading if n.startswith("skipped"))
        dataset = replace(dataset, reading=(*dataset.reading, *skipped))
    plan = make_plan(dataset, study, catalogue, splits=splits, test=test_set)
    return PosedPlan.of(replace(plan, asked=asked), posed.question)


def with_whole_names(study: Study, table: Table) -> Study:
    lists = (name for name, option in OPTIONS.items() if option.is_column_list)
    whole: dict[str, Any] = {name: whole_names(getattr(study, name), table) for name in lists}
    return replace(study, **whole)


def whole_names(pieces: Sequence[str], table: Table) -> tuple[str, ...]:
    """Joins again the pieces of a column's name that the command line cut at its commas."""
    by_pieces = {
        tuple(filter(None, map(loose, name.split(",")))): name
        for name in table.names
        if "," in name
    }
    lengths = sorted({len(key) for key in by_pieces if key}, reverse=True)
    names, start = [], 0
    while start < len(pieces):
        name, used = pieces[start], 1
        for run in (pieces[start : start + length] for length in lengths):
            whole = by_pieces.get(tuple(map(loose, run)))
            if whole and not all(map(table.find, run)):
                name, used = whole, len(run)
                break
        names.append(name)
        start += used
    return tuple(names)


def as_test_set(
    table: Table, question: Question, study: Study, train: Dataset, catalogue: Catalogue
) -> Dataset:
    table = with_joined_dates(table, [study.time])
    # No evaluator splits a test file.
    asked = option_columns(replace(study, evaluators=()), catalogue)
    return with_option_columns(question.test_set(table, train, study), table, asked)


def _test_set(
    question: Question, study: Study, train: Dataset, table: Table | None, catalogue: Catalogue
) -> Dataset | None:
    try:
        if table is None and study.test is not None:
            table = read_table(study.test, study, Expected(question.columns_read(train.features)))
        if table is None or study.score_only:
            return None
        return as_test_set(table, question, study, train, catalogue)
    except InputError as error:
        more = _FOR_BOTH_FILES.get(error.field or "", "")
        raise InputError(f"In the test file: {error}{more}", "test") from None
