"""Finding the faults and guesses in a table that the Data tab can mend with one key."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._core.support.errors import InputError
from tui_eval._tui.jobs.data import DataView, Remedy

if TYPE_CHECKING:
    from tui_eval._data.table import Column, Table

_CODE_NAME = re.compile(
    r"(.* )?((sub)?class|type|category|(zip|post)?code|zip|region|district|zone)"
)
_ROLES_OF_ONE_COLUMN = ("weight", "exposure")
_FEWEST_CODES, _MOST_LEVELS = 3, 10_000


def find_remedies(
    table: Table, study: Study, view: DataView, error: InputError | None
) -> dict[str, Remedy]:
    """The most pressing one of each column that has any, by the column's name."""
    found = {}
    summaries = {each.name: each for each in view.summary.columns} if view.summary else {}
    leaks = [warning.message for warning in view.warnings if warning.code == "leakage"]
    for column in table.columns:
        summary = summaries.get(column.name)
        remedies = [*_of_faults(table, column, study, error)]
        if summary and summary.role != "left out":
            if summary.role == "feature":
                remedies += _of_leaks(column, study, leaks)
            remedies += _of_outlier(column, study, summary.outlier)
            remedies += _of_guesses(column, study, is_feature=summary.role == "feature")
        if remedies:
            found[column.name] = remedies[0]
    return found


def _of_faults(
    table: Table, column: Column, study: Study, error: InputError | None
) -> Iterator[Remedy]:
    from tui_eval._data.table import quoted

    name = quoted(column.name)
    if problem := column.problem:
        said = str(table.error(column, problem))
        blocks = error is not None and str(error).startswith(said)
        if "--missing" in problem.complaint:
            word = str(table.cells(column)[problem.row].as_py()).strip()
            diagnosis = said.partition(" Correct it")[0]
            yield Remedy(diagnosis, *_as_a_gap(study, word), mends_error=blocks)
        elif problem.field in OPTIONS and OPTIONS[problem.field].flag in problem.complaint:
            diagnosis = said.partition(" Pass --")[0]
            yield Remedy(diagnosis, "say which", asks=problem.field, mends_error=blocks)
        else:
            yield Remedy(said, mends_error=blocks)
    role = error.field if error else None
    if role in _ROLES_OF_ONE_COLUMN and not getattr(study, role) and name in str(error):
        diagnosis = f"{str(error).partition('. ')[0]}."
        action = f"make it the {role}, or enter for another role"
        yield Remedy(diagnosis, action, {role: column.name}, mends_error=True)


def _of_leaks(column: Column, study: Study, messages: list[str]) -> Iterator[Remedy]:
    from tui_eval._data.table import quoted

    if any(quoted(column.name) in message for message in messages):
        features = tuple(name for name in study.features if name != column.name)
        dropped = study.drop if features else (*study.drop, column.name)
        yield Remedy(
            f"{quoted(column.name)} gives the target away. If it is not known before the target "
            "is, every score will be far too good.",
            "leave it out",
            {"features": features, "drop": dropped},
        )


def _of_outlier(column: Column, study: Study, outlier: str | None) -> Iterator[Remedy]:
    if outlier:
        diagnosis = f'"{column.name}" has {outlier}, far from all its other values.'
        yield Remedy(diagnosis, *_as_a_gap(study, outlier.rpartition(" on ")[0]))


def _of_guesses(column: Column, study: Study, *, is_feature: bool) -> Iterator[Remedy]:
    """Each undoes a guess about labels or codes."""
    from tui_eval._data.parsing.numbers import GAP_WORDS
    from tui_eval._data.structure.names import says
    from tui_eval._data.table import quoted

    name, is_named = quoted(column.name), column.name in (*study.categorical, *study.numeric)
    as_codes = {"categorical": (*study.categorical, column.name)}
    if column.unmerged and column.name in study.categorical:
        others = tuple(each for each in study.categorical if each != column.name)
        diagnosis = f"{name} has labels that differ only in case or spacing."
        yield Remedy(diagnosis, "make them one", {"categorical": others})
    elif column.unmerged:
        yield Remedy(f"In {name}, {column.notes[0]}.", "keep them apart", as_codes, is_fault=False)
    if column.as_numbers and not is_named:
        as_amounts = {"numeric": (*study.numeric, column.name)}
        diagnosis = f"The numbers of {name} were read as codes."
        yield Remedy(diagnosis, "read them as amounts", as_amounts, is_fault=False)
    for label in column.levels[:_MOST_LEVELS].to_pylist() if column.levels else ():
        if label and label.lower() in GAP_WORDS:
            diagnosis = f"In {name}, {quoted(label)} was read as a label like any other."
            yield Remedy(diagnosis, *_as_a_gap(study, label), is_fault=not is_feature)
    may_be_codes = is_feature and not is_named and column.kind == "number"
    is_named_so = may_be_codes and says(_CODE_NAME, column.name) and column.is_whole
    if is_named_so and _FEWEST_CODES <= len(column.distinct) <= len(column.values) / 2:
        diagnosis = f"The numbers of {name} were read as amounts, but may be codes."
        yield Remedy(diagnosis, "read them as codes", as_codes)


def _as_a_gap(study: Study, word: str) -> tuple[str, Mapping[str, object]]:
    from tui_eval._data.table import quoted

    return f"read {quoted(word)} as a gap, in every column", {"missing": (*study.missing, word)}
