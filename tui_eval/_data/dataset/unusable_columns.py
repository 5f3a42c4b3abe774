"""Detecting identifiers, constants and other columns that are left out by default."""

import re

import numpy as np

from tui_eval._core.study.reading_rules import ReadingRules
from tui_eval._core.support.arrays import Ints
from tui_eval._data.readers.column_names import ROW_NAMES
from tui_eval._data.structure import names
from tui_eval._data.structure.row_numbers import is_row_number
from tui_eval._data.table import Column, Table

UNREADABLE_DATES = "unreadable dates"
_TOO_MANY_VALUES = "too many values"
_MOST_LEVELS = 100
_MOST_RARE_LEVELS = 10_000
_MOST_INDICATOR_CELLS = 25_000_000

_INDEX_NAME = re.compile(
    rf"{ROW_NAMES}|unnamed:? ?0|row ?(names?|num(ber)?|no|id)?|index|idx|obs(ervation)?|record"
    r"|key|ref|serial( no| number)?|no|nr|n°|#|s ?no|case|subject|patient|participant|sample"
)
_SUBJECT = (
    r"(subj(ect)?|patient|participant|person|individual|respondent|animal|customer|household)"
)
_ID_NAME = re.compile(
    r"(.* )?(id|uuid|guid|identifier|identifiant)|id .*|(.* )?id(num|number|no|nr|code)"
    rf"|(u?{_SUBJECT}|user|client|pt)id"
)
_NUMBER_NAME = re.compile(
    r".+ (no|nr|key|code)|(account|customer|invoice|order|patient|phone|record|sample) number"
)


def is_identifier(column: Column, *, is_alone: bool = False) -> bool:
    """Whether the column only names its rows.

    Distinct or sorted numbers are not enough, as years and measurements are those too.
    """
    if column.kind in ("date", "boolean") or column.notation.unit or column.is_free_text:
        return False
    words, values = names.words(column.name), column.values
    filled = np.count_nonzero(np.isfinite(values))
    if _ID_NAME.fullmatch(words) or _INDEX_NAME.fullmatch(words):
        return bool(2 * len(column.distinct) > filled) and column.is_whole
    if column.kind == "text":
        return bool(len(column.distinct) == filled > len(values) / 2)
    if _NUMBER_NAME.fullmatch(words) and len(column.distinct) == len(values) and column.is_whole:
        return True
    counts_rows = len(values) >= 10 and values[0] in (0, 1) and (np.diff(values) == 1).all()
    return bool(counts_rows and not is_alone and not names.AXIS.fullmatch(words))


def columns_of_copies(table: Table, target: Column) -> list[Column]:
    """The target and all but the identifiers, as a copy of a row may have a number of its own."""
    others = (c for c in table.columns if c is not target)
    return [target, *(c for c in others if not (is_identifier(c) or is_row_number(c)))]


def reason_to_leave_out(
    column: Column, rows: Ints, *, is_alone: bool, rules: ReadingRules
) -> str | None:
    """Judged on `rows`, those that have a target."""
    if column.unused:
        return column.unused
    if not column.is_quantity and (
        is_identifier(column, is_alone=is_alone)
        or (rules.row_numbers and not is_alone and is_row_number(column))
    ):
        return "identifier"
    if column.problem:
        return UNREADABLE_DATES if column.kind == "date" else None
    values = column.values if len(rows) == len(column.values) else column.values[rows]
    lowest = np.fmin.reduce(values)
    if np.isnan(lowest):
        return "empty"
    # Among labels a gap is one more level; among numbers it would be filled with the constant.
    if lowest == np.fmax.reduce(values) and not (column.kind == "text" and np.isnan(values).any()):
        return "constant"
    if column.kind == "text" and not column.is_free_text:
        levels = np.count_nonzero(np.bincount(values[~np.isnan(values)].astype(np.intp)))
        if levels > min(_MOST_LEVELS, max(10, len(rows) / 2)):
            return f"{_TOO_MANY_VALUES} ({levels:,})"
    return None


def suits_codes(column: Column, reason: str) -> bool:
    """Whether a column that is left out of the 0/1 matrix can still serve as one of codes."""
    # Past the upper limit it is free text, whose levels would fill memory and teach nothing.
    most = max(_MOST_RARE_LEVELS, len(column.values) / 2)
    return reason.startswith(_TOO_MANY_VALUES) and _MOST_LEVELS < len(column.distinct) <= most


def is_too_wide(levels: int, rows: int) -> bool:
    """Whether a category that the study names is better kept as codes than as 0/1 columns."""
    return levels > _MOST_LEVELS and levels * rows > _MOST_INDICATOR_CELLS
