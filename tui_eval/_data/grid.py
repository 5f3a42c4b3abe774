"""From blocks of text cells, as a text file or a sheet gives them, to a table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Protocol

import numpy as np
import pyarrow as pa

from tui_eval._core.arrays import Floats, Ints
from tui_eval._core.errors import InputError
from tui_eval._core.result import Notice
from tui_eval._core.study import Study
from tui_eval._core.text import counted
from tui_eval._data.columns import Spelling, typed_column
from tui_eval._data.layout import Layout, Record, is_comment, is_footer
from tui_eval._data.names import unique_names
from tui_eval._data.numbers import gap_notes, plain_numbers
from tui_eval._data.table import Column, Table, quoted

_FOOTER_ROWS = 20


@dataclass
class Irregular:
    """The lines that were not ordinary rows."""

    empty: int = 0
    comments: int = 0
    short: list[int] = field(default_factory=list)
    footer: list[Record] = field(default_factory=list)


class Grid(Protocol):
    @property
    def layout(self) -> Layout: ...

    @property
    def line_word(self) -> str: ...

    def blocks(self, irregular: Irregular) -> Iterator[pa.Table]:
        """The rows of data: a column of text for each of the layout's, then one of line numbers."""


def block_of(records: Iterable[Record], width: int, irregular: Irregular) -> pa.Table:
    """Skips empty rows and comments, and fills short rows with gaps."""
    rows, lines = [], []
    for record in records:
        cells = record.cells
        if not any(map(str.strip, cells)):
            irregular.empty += 1
        elif is_comment(cells, width):
            irregular.comments += 1
        elif any(map(str.strip, cells[width:])):
            raise InputError(
                f"Line {record.line} has {len(cells)} cells, but the table has "
                f"{counted(width, 'column')}. Put quotes around a value that holds the separator, "
                "or pass --separator or --header-row.",
                "separator",
            )
        else:
            if len(cells) < width:
                irregular.short.append(record.line)
            rows.append(cells[:width] + [""] * (width - len(cells)))
            lines.append(record.line)
    columns = zip(*rows, strict=True) if rows else [()] * width
    arrays = [pa.array(column, pa.large_string()) for column in columns]
    return pa.table([*arrays, pa.array(lines, pa.int64())], [*map(str, range(width)), "line"])


def _data_blocks(grid: Grid, irregular: Irregular) -> Iterator[pa.Table]:
    """The grid's blocks without the notes and totals that end the last."""
    blocks = filter(len, grid.blocks(irregular))
    if (held := next(blocks, None)) is None:
        raise InputError("The file has column names but no rows of data.", "data")
    for block in blocks:
        if len(block) > _FOOTER_ROWS:
            yield held
            held = block
        else:
            held = pa.concat_tables([held, block])
    *columns, lines = (column[-10 * _FOOTER_ROWS :].to_pylist() for column in held.columns)
    rows = [Record(line, cells) for line, *cells in zip(lines, *columns, strict=True)]
    while len(rows) > 1 and is_footer(rows[-1].cells, {row.filled[0] for row in rows[:-1]}):
        irregular.footer.insert(0, rows.pop())
    yield held[: len(held) - len(irregular.footer)]


def _reread(grid: Grid, rows: int, positions: list[int]) -> list[pa.Array]:
    try:
        blocks = [block.select(positions) for block in _data_blocks(grid, Irregular())]
    except OSError:
        blocks = []
    if sum(map(len, blocks)) != rows:
        raise InputError("The file has changed since it was read. Open it again.", "data")
    return [column.combine_chunks() for column in pa.concat_tables(blocks).columns]


def table_from_grid(grid: Grid, study: Study, notes: list[str], decimal: str | None) -> Table:
    irregular = Irregular()
    blocks = _data_blocks(grid, irregular)
    first = next(blocks)
    heads = [column.combine_chunks() for column in first.columns[:-1]]
    spelling = Spelling(decimal, study.decimal is not None, study.missing)

    names, renamed = unique_names(grid.layout.header)
    columns, lines = _read_columns(grid, chain([first], blocks), names, heads, spelling)
    kept = [
        position
        for position, name in enumerate(grid.layout.header)
        if name.strip() or columns[position].problem or not np.isnan(columns[position].values).all()
    ]
    if not kept:
        raise InputError("The file holds only missing values.", "data")
    notes = [*notes, *(["decimal comma"] if decimal == "," else []), *grid.layout.notes]
    notes += renamed
    return Table(
        columns=tuple(columns[position] for position in kept),
        lines=lines,
        line_word=grid.line_word,
        missing=study.missing,
        reading=(*notes, *_skipped(irregular, grid.line_word)),
        warnings=_short_rows(irregular),
        reread=partial(_reread_kept, grid, len(lines), kept),
    )


def _read_columns(
    grid: Grid,
    blocks: Iterable[pa.Table],
    names: list[str],
    heads: list[pa.Array],
    spelling: Spelling,
) -> tuple[list[Column], Ints]:
    """Plain numbers, the bulk of a large file, are converted by the block and their text let go."""
    numbers: dict[int, list[Floats]] = {position: [] for position in range(len(heads))}
    texts: dict[int, list[pa.Array]] = {}
    gap_words, line_blocks = defaultdict[int, set[str]](set), []
    for block in blocks:
        line_blocks.append(block["line"].to_numpy())
        for position in list(numbers):
            if plain := plain_numbers(block.column(position).combine_chunks(), spelling.decimal):
                numbers[position].append(plain[0])
                gap_words[position].update(plain[1])
            elif not numbers.pop(position):
                texts[position] = []
        for position, chunks in texts.items():
            chunks.extend(block.column(position).chunks)
    lines = np.concatenate(line_blocks)
    if late := [p for p in range(len(heads)) if p not in numbers and p not in texts]:
        texts |= {p: [c] for p, c in zip(late, _reread(grid, len(lines), late), strict=True)}

    columns = []
    for position, name in enumerate(names):
        if position in texts:
            columns.append(typed_column(name, pa.concat_arrays(texts.pop(position)), spelling))
        else:
            values = spelling.without_missing(np.concatenate(numbers.pop(position)))
            gaps, head = gap_notes(gap_words[position]), heads[position]
            columns.append(Column(name=name, kind="number", values=values, cells=head, notes=gaps))
        if len(line_blocks) > 1:
            pa.default_memory_pool().release_unused()
    return columns, lines


def _reread_kept(grid: Grid, rows: int, kept: list[int], position: int) -> pa.Array:
    return _reread(grid, rows, [kept[position]])[0]


def _skipped(irregular: Irregular, line_word: str) -> Iterator[str]:
    if irregular.empty:
        yield f"skipped {counted(irregular.empty, 'empty row')}"
    if irregular.comments:
        yield f"skipped {counted(irregular.comments, 'comment line')}"
    for row in irregular.footer:
        yield f"skipped {line_word} {row.line}, {quoted(row.filled[0])}, under the data"


def _short_rows(irregular: Irregular) -> tuple[Notice, ...]:
    short = sorted(set(irregular.short) - {row.line for row in irregular.footer})
    if not short:
        return ()
    message = (
        f"Cells are lacking in {counted(len(short), 'row')}, first on line {short[0]}. The last "
        "columns were taken to be empty there. Check that no value has moved to the wrong column."
    )
    return (Notice("short-rows", message),)
