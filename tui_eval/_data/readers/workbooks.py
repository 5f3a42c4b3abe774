"""The reader of Excel and OpenDocument workbooks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError, describe, suggest
from tui_eval._core.support.text import printable
from tui_eval._data.parsing.decimal_mark import cell_format_of
from tui_eval._data.readers.column_names import unique_names
from tui_eval._data.readers.layout.header import HEAD_ROWS, find_layout
from tui_eval._data.readers.layout.records import Record
from tui_eval._data.readers.source import Source
from tui_eval._data.readers.text_cells import NumberColumns, Skipped, block_of, table_from_cells
from tui_eval._data.table import Column, Expected, Table, listed, loose, quoted

_MARKED = re.compile(r"\d[.,]\d")
_Range: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""The row and the column of its first cell and of its last, from 0."""


def read_workbook(source: Source, study: Study, expected: Expected) -> Table:
    try:
        with source.binary() as stream:
            book = CalamineWorkbook.from_filelike(stream)
        name = _choose_sheet(book, study.sheet)
        sheet = book.get_sheet_by_name(name)
        rows = sheet.to_python(skip_empty_area=False)
    except OverflowError:
        raise InputError(
            "A cell has the format of a date or a time, and a number too large for one. Correct "
            "it, or give it the format of a number.",
            "data",
        ) from None
    except CalamineError as error:
        raise InputError(
            f"The file cannot be read as a workbook ({printable(describe(error))}). "
            "Save it again as .xlsx or CSV.",
            "data",
        ) from None
    # Numbers kept as text follow their author's habit, so true numbers are spelled to match.
    texts = (cell for row in rows for cell in row if isinstance(cell, str) and cell)
    cell_format = cell_format_of(study, texts, ".")

    def records(start: int, stop: int | None = None) -> Iterator[Record]:
        for line, row in enumerate(rows[start - 1 : stop], start):
            yield Record(line, [_as_text(cell, cell_format.decimal or ".") for cell in row])

    merges = (sheet.merged_cell_ranges or []) if study.reading_rules.stored_formats else []
    head = list(records(1, HEAD_ROWS + max(0, study.header_row or 0)))
    across = {
        (top + 1, position)
        for (top, left), (_, right) in merges
        if top < len(head)
        for position in range(left + 1, min(right + 1, len(rows[0])))
    }
    layout = find_layout(head, study, expected, "row", across)
    filled = _fill_down(rows, [merge for merge in merges if merge[0][0] >= layout.first_line - 1])

    def blocks(skipped: Skipped, _: NumberColumns) -> list[pa.Table]:
        return [block_of(records(layout.first_line), len(layout.header), skipped)]

    others = [other for other in book.sheet_names if other != name]
    note = f"sheet {quoted(name)}" + (f", not {listed(others)}" if others else "")
    notes = [note, "merged cells count for each of their rows"] if filled else [note]
    table = table_from_cells(blocks, blocks, layout, cell_format, notes)
    body = zip(*rows[layout.first_line - 1 :], strict=True)
    by_name = zip(unique_names(layout.header)[0], body, strict=False)
    unmarked = {name for name, cells in by_name if not _has_marks(cells)}
    columns = (_of_true_numbers(c) if c.name in unmarked else c for c in table.columns)
    return replace(table, columns=tuple(columns))


def _fill_down(rows: list[list[Any]], merges: Iterable[_Range]) -> bool:
    """Gives each row of a merged cell its value, unless the row is empty. Whether any got one."""
    filled = False
    for (top, left), (bottom, _) in merges:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(cell != "" for cell in row):
                row[left], filled = rows[top][left], True
    return filled


def _has_marks(cells: Iterable[object]) -> bool:
    return any(isinstance(cell, str) and _MARKED.search(cell) for cell in cells)


def _of_true_numbers(column: Column) -> Column:
    """Their marks cannot be misread. Their format is not read, so 5% comes as 0.05."""
    sizes = np.abs(column.values)
    is_bare = column.kind == "number" and not column.notation.unit
    may_be_percent = bool(is_bare and (sizes <= 1).sum() >= (sizes > 1).sum())
    notation = replace(column.notation, decimal="", may_be_percent=may_be_percent)
    return replace(column, notation=notation)


def _choose_sheet(book: CalamineWorkbook, wanted: str | None) -> str:
    """By name, or by number from 1. By default, the first visible sheet that holds a table."""
    names = book.sheet_names
    if wanted is None:
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = map(book.get_sheet_by_name, shown)
        return next((s.name for s in sheets if s.height > 2 and s.width > 1), (shown or names)[0])
    choices = {str(number): name for number, name in enumerate(names, 1)}
    choices |= {loose(name): name for name in names}
    if loose(wanted) not in choices:
        advice = printable(suggest(wanted, names))
        raise InputError(f"There is no sheet {quoted(wanted)}. {advice}", "sheet")
    return choices[loose(wanted)]


def _as_text(cell: object, decimal: str) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell)
