"""Which columns are categories, by default and as a study names them."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._core.data.dataset import Feature
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.parsing.column_types import column_as_trained, text_column
from tui_eval._data.parsing.free_text import is_free_text
from tui_eval._data.parsing.spellings import with_merged_labels
from tui_eval._data.table import EXACT_INTEGERS, Column, Table, quoted

_FIRST_ROWS = 20


def with_categories(table: Table) -> Table:
    """With codes as labels, and one spelling for each label."""
    return replace(table, columns=tuple(_category(table, column) for column in table.columns))


def _category(table: Table, column: Column) -> Column:
    rules = table.cell_format.rules
    if column.kind == "text" and rules.merged_labels:
        merged = with_merged_labels(column, table.cell_format.missing)
        return replace(merged, unused=column.unused)
    if column.kind == "number" and rules.codes_and_counts and not column.problem:
        if _are_padded(table, column):
            return _as_codes(table, column, "numbers with leading zeros are codes")
        if _lose_digits(table, column):
            return _as_codes(table, column, "numbers of 16 digits or more are codes")
    return column


def _are_padded(table: Table, column: Column) -> bool:
    """Whole numbers of one width, some with leading zeros, and two rows for each on average."""
    if not pa.types.is_large_string(column.cells.type):
        return False
    known = ~np.isnan(column.values)
    # A few cells settle most columns, of which a wide table has thousands.
    start = int(known[: len(column.cells)].argmax())
    cells = map(str.strip, filter(None, column.cells[start : start + _FIRST_ROWS].to_pylist()))
    widths = {len(cell) if cell.isdigit() else 0 for cell in cells if cell[-1:].isdigit()}
    width = widths.pop() if len(widths) == 1 else 0
    if not 1 < width < 20 or not np.fmin.reduce(column.values) < 10 ** (width - 1):
        return False

    def have_that_width(cells: pa.Array) -> bool:
        filled = cells.filter(known[: len(cells)])
        return bool(pc.all(pc.match_substring_regex(filled, rf"^\s*\d{{{width}}}\s*$")).as_py())

    return (
        have_that_width(column.cells)
        and 2 * len(column.distinct) <= known.sum()
        and have_that_width(table.cells(column))
    )


def _lose_digits(table: Table, column: Column) -> bool:
    """Whether whole numbers that differ are too long to differ as floats."""
    if not np.fmax.reduce(column.values) >= EXACT_INTEGERS:
        return False
    cells = pc.utf8_trim_whitespace(table.cells(column).filter(~np.isnan(column.values)))
    are_digits = pc.all(pc.ascii_is_decimal(cells)).as_py()
    return bool(are_digits and len(cells.unique()) > len(column.distinct))


def _as_codes(table: Table, column: Column, note: str) -> Column:
    cells = table.cells(column)
    labels = text_column(column.name, pc.if_else(np.isnan(column.values), None, cells), ())
    numbers = replace(column, cells=cells)
    return replace(
        labels, cells=cells, notes=(*column.notes, note), unused=column.unused, as_numbers=numbers
    )


def as_named(table: Table, study: Study) -> Table:
    """With `--categorical` labels as typed, `--numeric` columns as numbers, and texts marked."""
    named = {
        option: {table.column(name, option) for name in getattr(study, option)}
        for option in ("categorical", "numeric", "text")
    }
    for one, other in combinations(named, 2):
        if both := sorted(column.name for column in named[one] & named[other]):
            message = f"Both --{one} and --{other} name {quoted(both[0])}. Remove it from one."
            raise InputError(message, other)
    categorical, numeric, texts = named.values()
    if study.reading_rules.free_text:
        texts |= set(filter(is_free_text, table.columns)) - categorical - numeric
    changed = {column: _as_free_text(table, column) for column in texts}
    changed |= {column: column.unmerged or column for column in categorical}
    changed |= {column: replace(as_numbers(table, column), is_quantity=True) for column in numeric}
    # A time or a regression's target is no code, whatever it looks like.
    for name in filter(None, (study.time, study.target if study.task == "regression" else None)):
        if (column := table.find(name)) and column.as_numbers:
            changed.setdefault(column, column.as_numbers)
    if not changed:
        return table
    return replace(table, columns=tuple(changed.get(column, column) for column in table.columns))


def _as_free_text(table: Table, column: Column) -> Column:
    if column.kind != "text":
        column = text_column(column.name, table.cells(column), table.cell_format.missing)
    return replace(column, is_free_text=True)


def as_numbers(table: Table, column: Column) -> Column:
    """The column as numbers. Its `problem` names the first cell that is none."""
    column = column.as_numbers or column
    if column.kind in ("number", "boolean"):
        return column
    return column_as_trained(Feature(column.name), table.cells(column), table.cell_format)
