"""Building a `Table` from the text cells of a CSV file or a sheet, block by block."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._core.data.dataset import Notation
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.parsing.categories import with_categories
from tui_eval._data.parsing.column_types import text_column, typed_column
from tui_eval._data.parsing.numbers import flags, gap_notes, plain_numbers, without_missing
from tui_eval._data.readers.column_names import unique_names
from tui_eval._data.readers.layout.footer import (
    FOOTER_ROWS,
    is_footer,
    may_be_new_row,
    may_end_notes,
    notes_start,
    opens_notes,
)
from tui_eval._data.readers.layout.header import Layout
from tui_eval._data.readers.layout.records import Record, is_comment, is_word
from tui_eval._data.readers.layout.totals import find_totals
from tui_eval._data.table import CellFormat, Column, Expected, Table, listed, loose, quoted

_TAIL_CELLS = 100_000
_CELLS_CONVERTED_TOGETHER = 20_000


@dataclass
class Skipped:
    """The lines that were skipped, or filled with gaps."""

    empty: int = 0
    comments: int = 0
    short: list[int] = field(default_factory=list)
    footer: list[Record] = field(default_factory=list)
    headings: list[int] = field(default_factory=list)


NumberColumns: TypeAlias = dict[int, set[str]]
"""The positions of the columns that so far hold only plain numbers, with their words for a gap."""

Blocks: TypeAlias = Callable[[Skipped, NumberColumns], Iterable[pa.Table]]
"""Reads the rows of data: a column for each of the header's, then one of line numbers.

Cells are text, though those of the number columns may come as floats.
"""


def records_of(block: pa.Table) -> list[Record]:
    *columns, lines = (column.to_pylist() for column in block.columns)
    return [Record(line, cells) for line, *cells in zip(lines, *columns, strict=True)]


def block_of(records: Iterable[Record], width: int, skipped: Skipped) -> pa.Table:
    """Skips empty rows and comments, and fills short rows with gaps."""
    rows, lines = [], []
    for record in records:
        cells = record.cells
        if not any(map(str.strip, cells)):
            skipped.empty += 1
        elif is_comment(cells, width):
            skipped.comments += 1
        elif any(map(str.strip, cells[width:])):
            if opens_notes(cells[0]):
                skipped.footer.append(record)
                continue
            raise InputError(
                f"Line {record.line} has {len(cells)} cells, but the table has "
                f"{counted(width, 'column')}. Put quotes around a value that holds the separator, "
                "or pass --separator or --header-row.",
                "separator",
            )
        else:
            if len(cells) < width:
                skipped.short.append(record.line)
            rows.append(cells[:width] + [""] * (width - len(cells)))
            lines.append(record.line)
    columns = zip(*rows, strict=True) if rows else [()] * width
    arrays = [pa.array(column, pa.large_string()) for column in columns]
    return pa.table([*arrays, pa.array(lines, pa.int64())], [*map(str, range(width)), "line"])


def _data_blocks(
    read: Blocks, layout: Layout, skipped: Skipped, numbers: NumberColumns
) -> Iterator[pa.Table]:
    """The blocks without the notes and totals that end the last."""
    tail = min(10 * FOOTER_ROWS, FOOTER_ROWS + _TAIL_CELLS // len(layout.header))
    held: list[pa.Table] = []
    blocks = (_without_headings(block, layout, skipped) for block in read(skipped, numbers))
    for block in filter(len, blocks):
        held.append(block)
        while sum(map(len, held[1:])) >= tail:
            yield held.pop(0)
    if not held:
        raise InputError("The file has column names but no rows of data.", "data")
    rows = _last_rows(held, 1)
    shape = layout.shape
    if is_footer(rows[0].cells, None) or (shape and may_end_notes(rows[0], shape)):
        rows = _last_rows(held, tail)
        start = notes_start(rows, shape) if shape else len(rows)
        rows, skipped.footer[:0] = rows[:start], rows[start:]
    while len(rows) > 1 and is_footer(rows[-1].cells, {row.filled[0] for row in rows[:-1]}):
        if may_be_new_row(rows[-1], rows[-2], layout):
            break
        skipped.footer.insert(0, rows.pop())
    for block in held:
        if count := np.searchsorted(block["line"], rows[-1].line, "right"):
            yield block if count == len(block) else block[:count]


def _without_headings(block: pa.Table, layout: Layout, skipped: Skipped) -> pa.Table:
    """Less the totals, and the rows that repeat the header or a row under it."""
    lines = [row.line for row in layout.totals]
    for heading in layout.heading:
        words = [at for at, cell in enumerate(heading.cells[: len(layout.header)]) if is_word(cell)]
        if len(words) > 1 and pa.types.is_large_string((cells := block.column(words[-1])).type):
            texts = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
            suspects = block.filter(flags(pc.equal(texts, heading.cell(words[-1]).lower())))
            again = [row.line for row in records_of(suspects) if _repeats(row, heading, words)]
            skipped.headings += again
            lines += again
    return block.filter(~np.isin(block["line"], lines)) if lines else block


def _repeats(row: Record, heading: Record, words: list[int]) -> bool:
    # Each of the files that were joined may start with a byte-order mark.
    cells = (str(row.cells[at]).strip('\ufeff"') for at in words)
    return all(
        loose(cell) == loose(heading.cell(at)) for at, cell in zip(words, cells, strict=True)
    )


def _last_rows(blocks: list[pa.Table], count: int) -> list[Record]:
    rows = [row for block in blocks[-count:] for row in records_of(block[-count:])][-count:]
    return [Record(r.line, ["" if cell is None else str(cell) for cell in r.cells]) for r in rows]


def _reread(
    read: Blocks, layout: Layout, rows: int, kept: Sequence[int], wanted: list[int]
) -> list[pa.Array]:
    positions = [kept[index] for index in wanted]
    try:
        blocks = [block.select(positions) for block in _data_blocks(read, layout, Skipped(), {})]
    except OSError:
        blocks = []
    if sum(map(len, blocks)) != rows:
        raise InputError("The file has changed since it was read. Open it again.", "data")
    return [column.combine_chunks() for column in pa.concat_tables(blocks).columns]


def table_from_cells(
    read: Blocks, read_again: Blocks, layout: Layout, cell_format: CellFormat, notes: list[str]
) -> Table:
    """`read_again` fetches the text of a column that was kept only as numbers."""
    table = _table(read, read_again, layout, cell_format, notes)
    # Totals are known by their numbers, and their labels may have changed a column's type.
    if cell_format.rules.extra_rows and (totals := find_totals(table)):
        layout = replace(layout, totals=tuple(totals))
        table = _table(read_again, read_again, layout, cell_format, notes)
    return with_categories(table)


def _table(
    read: Blocks, read_again: Blocks, layout: Layout, cell_format: CellFormat, notes: list[str]
) -> Table:
    if layout.declared:  # Orange's spellings of a gap, in every type of column.
        cell_format = replace(cell_format, missing=(*cell_format.missing, "?", "~"))
    skipped, line_blocks = Skipped(), []
    names, renamed = unique_names(layout.header)
    builders = [_ColumnBuilder(name, cell_format, layout.expected) for name in names]
    numbers: NumberColumns = {}
    for block in _data_blocks(read, layout, skipped, numbers):
        *parts, block_lines = (column.chunk(0) for column in block.combine_chunks().columns)
        line_blocks.append(block_lines.to_numpy())
        step = max(1, _CELLS_CONVERTED_TOGETHER // len(block))
        for start in range(0, len(parts), step):
            _add(builders[start : start + step], parts[start : start + step], cell_format.decimal)
        numbers.clear()
        numbers |= {
            position: builder.gap_words
            for position, builder in enumerate(builders)
            if builder.numbers is not None and not builder.keeps_text
        }
    lines = np.concatenate(line_blocks)
    reread = partial(_reread, read_again, layout, len(lines))
    late = [
        p
        for p, builder in enumerate(builders)
        if builder.numbers is None and not builder.keeps_text
    ]
    for position, cells in zip(late, reread(range(len(names)), late) if late else (), strict=True):
        builders[position].texts = [cells]
    columns = [builder.finish() for builder in builders]
    if layout.units:
        columns = [_with_unit(each, layout.units.cell(p)) for p, each in enumerate(columns)]
    pa.default_memory_pool().release_unused()

    kept = [
        position
        for position, name in enumerate(layout.header)
        if name.strip() or columns[position].problem or not np.isnan(columns[position].values).all()
    ]
    if not kept:
        raise InputError("The file holds only missing values.", "data")
    notes = [*notes, "decimal comma"] if cell_format.decimal == "," else notes
    table = Table(
        columns=tuple(columns[position] for position in kept),
        lines=lines,
        line_word=layout.line_word,
        cell_format=cell_format,
        reading=(*notes, *layout.notes, *renamed, *_notes(skipped, layout)),
        warnings=_short_rows(skipped),
        reread=partial(reread, kept) if len(line_blocks) > 1 else None,
    )
    return _as_declared(table, [layout.declared[p] for p in kept]) if layout.declared else table


class _ColumnBuilder:
    """Plain numbers, the bulk of a large file, are converted by the block and their text let go."""

    def __init__(self, name: str, cell_format: CellFormat, expected: Expected) -> None:
        self._name, self._format, self.gap_words = name, cell_format, set[str]()
        self.numbers: bytearray | None = bytearray()
        """As 64-bit floats, until a cell is no plain number. Unlike an array, it grows in place."""
        self.texts: list[pa.Array] = []
        self.keeps_text = loose(name) in expected.label_columns

    def add(self, cells: pa.Array, plain: tuple[Floats, list[str]] | None = None) -> None:
        """`plain` is what `plain_numbers` makes of the cells, where that is known."""
        if self.numbers is not None and (plain := plain or self._converted(cells)):
            self.numbers += plain[0].data
            self.gap_words.update(plain[1])
        else:
            self.numbers, self.keeps_text = None, self.keeps_text or not self.texts
        if self.keeps_text or not self.texts:
            self.texts.append(cells)

    def _converted(self, cells: pa.Array) -> tuple[Floats, list[str]] | None:
        if pa.types.is_floating(cells.type):
            return cells.to_numpy(zero_copy_only=False), []
        return plain_numbers(cells, self._format.decimal)

    def finish(self) -> Column:
        cells = self.texts[0] if len(self.texts) == 1 else pa.concat_arrays(self.texts)
        self.texts.clear()
        if self.numbers is None:
            return typed_column(self._name, cells, self._format)
        return Column(
            name=self._name,
            kind="number",
            values=without_missing(np.frombuffer(self.numbers), self._format.missing),
            cells=cells,
            notation=Notation(decimal=self._format.decimal or ""),
            notes=gap_notes(self.gap_words),
        )


def _add(builders: list[_ColumnBuilder], parts: list[pa.Array], decimal: str | None) -> None:
    """Short columns are converted as one where they can be, as each call to Arrow has a cost."""
    plain = None
    are_numbers = all(builder.numbers is not None for builder in builders)
    if len(parts) > 1 and are_numbers and all(pa.types.is_large_string(p.type) for p in parts):
        plain = plain_numbers(pa.concat_arrays(parts), decimal)
    if plain is None or len(plain[1]) > 1:
        for builder, cells in zip(builders, parts, strict=True):
            builder.add(cells)
        return
    values = plain[0].reshape(len(parts), -1)
    for builder, cells, own in zip(builders, parts, values, strict=True):
        builder.add(cells, (own, plain[1] if np.isnan(own).any() else []))


def _with_unit(column: Column, cell: str) -> Column:
    unit = cell.strip("()[] ") if cell.strip("-=+:|()[] ") else ""
    return replace(column, notation=replace(column.notation, unit_under_name=unit))


def _as_declared(table: Table, declared: list[tuple[str, str]]) -> Table:
    """With the types and the roles that an Orange file states."""
    columns, targets = [], []
    for column, (kind, role) in zip(table.columns, declared, strict=True):
        if kind in ("discrete", "string"):
            column = text_column(column.name, table.cells(column), table.cell_format.missing)
        if role == "class":
            targets.append(column.name)
        columns.append(replace(column, unused=f"marked {role} in the file" if role else None))
    return replace(table, columns=tuple(columns), default_target=next(iter(targets), None))


def _notes(skipped: Skipped, layout: Layout) -> Iterator[str]:
    line_word = layout.line_word
    if lines := sorted(skipped.headings):
        repeats = counted(len(lines), "row that repeats", "rows that repeat")
        yield f"skipped {repeats} the header, first on {line_word} {lines[0]}"
    if totals := layout.totals:
        labels = listed([*dict.fromkeys(row.cells[0] for row in totals)])
        place = f"first on {line_word} {totals[0].line}"
        yield f"skipped {counted(len(totals), 'total')} ({labels}), {place}"
    if skipped.empty:
        yield f"skipped {counted(skipped.empty, 'empty row')}"
    if skipped.comments:
        yield f"skipped {counted(skipped.comments, 'comment line')}"
    for row in skipped.footer:
        yield f"skipped {line_word} {row.line}, {quoted(row.filled[0])}, under the data"


def _short_rows(skipped: Skipped) -> tuple[Notice, ...]:
    short = sorted(set(skipped.short) - {row.line for row in skipped.footer})
    if not short:
        return ()
    message = (
        f"Cells are lacking in {counted(len(short), 'row')}, first on line {short[0]}. The last "
        "columns were taken to be empty there. Check that no value has moved to the wrong column."
    )
    return (Notice("short-rows", message),)
