"""The reader of Excel and OpenDocument workbooks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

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
from tui_eval._data.table import Expected, Table, listed, loose, quoted

_MARKED = re.compile(r"\d[.,]\d")


def read_workbook(source: Source, study: Study, expected: Expected) -> Table:
    try:
        with source.binary() as stream:
            book = CalamineWorkbook.from_filelike(stream)
        name = _choose_sheet(book, study.sheet)
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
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

    layout = find_layout(
        list(records(1, HEAD_ROWS + max(0, study.header_row or 0))), study, expected, "row"
    )

    def blocks(skipped: Skipped, _: NumberColumns) -> list[pa.Table]:
        return [block_of(records(layout.first_line), len(layout.header), skipped)]

    others = [other for other in book.sheet_names if other != name]
    note = f"sheet {quoted(name)}" + (f", not {listed(others)}" if others else "")
    table = table_from_cells(blocks, blocks, layout, cell_format, [note])
    body = zip(*rows[layout.first_line - 1 :], strict=True)
    by_name = zip(unique_names(layout.header)[0], body, strict=False)
    return _without_marks(table, {name for name, cells in by_name if not _has_marks(cells)})


def _has_marks(cells: Iterable[object]) -> bool:
    return any(isinstance(cell, str) and _MARKED.search(cell) for cell in cells)


def _without_marks(table: Table, names: set[str]) -> Table:
    """These columns hold true numbers, whose marks cannot be misread."""
    columns = (
        replace(each, notation=replace(each.notation, decimal="")) if each.name in names else each
        for each in table.columns
    )
    return replace(table, columns=tuple(columns))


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
