"""The reader of CSV, TSV and space-separated text."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TextIO

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.parsing.decimal_mark import cell_format_of
from tui_eval._data.readers.csv_parser import (
    Dialect,
    dialect_of,
    open_quote,
    split_rows,
    typed_rows,
)
from tui_eval._data.readers.layout.header import HEAD_ROWS, Layout, find_layout
from tui_eval._data.readers.layout.records import Record
from tui_eval._data.readers.separators import SEPARATORS, choose_separator
from tui_eval._data.readers.source import OnProgress, Source, unwatched
from tui_eval._data.readers.text_cells import (
    NumberColumns,
    Skipped,
    block_of,
    records_of,
    table_from_cells,
)
from tui_eval._data.table import Expected, Table, quoted

BLOCK_CHARACTERS = 2**21
_HEAD_CHARACTERS, _FEWEST_HEAD_ROWS = 2**20, 7
_TYPED_TRIES = 3
"""Once so many blocks running have needed their cells as text, the rest are read so at once."""
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]


def read_csv(source: Source, study: Study, expected: Expected, on_progress: OnProgress) -> Table:
    encoding = choose_encoding(source, study)
    with source.binary() as stream:
        has_nulls = b"\0" in stream.readline(100).strip(b"\0\r\n")
    if has_nulls and not study.encoding and not encoding.startswith("utf-16"):
        raise InputError(
            "The file is not text, nor in a format that can be read. Save it as CSV; "
            "if it is text, pass --encoding.",
            "data",
        )
    with source.text(encoding) as text:
        head = _head(text, max(0, study.header_row or 0))
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0] if head else "", re.IGNORECASE):
        head[0] = "\n"  # A line for Excel, which names the separator.
    separator = choose_separator(head, study, declared[1] if declared else None, expected)
    dialect = dialect_of("".join(head), separator, study.reading_rules)
    single, others, _ = split_rows("".join(head) + "\n", 1, dialect, 1)
    records = sorted(records_of(single) + others, key=lambda record: record.line)
    layout = find_layout(records, study, expected)
    notes = [f"{encoding} text"]
    if len(layout.header) > 1:
        notes.append(f"separated by {SEPARATORS.get(separator, quoted(separator))}")
    if dialect.has_single_quotes:
        notes.append("cells in single quotes")
    cells = [cell for row in records if row.line >= layout.first_line for cell in row.cells]
    cell_format = cell_format_of(study, cells, _usual_decimal(cells, separator, layout))
    blocks = partial(_blocks, source, encoding, dialect, layout, cell_format.decimal)
    watched = partial(blocks, on_progress=on_progress)
    return table_from_cells(watched, blocks, layout, cell_format, notes)


def _head(text: TextIO, above_header: int) -> list[str]:
    """The lines that show the layout. Of a very wide table, a few do."""
    lines = list(islice(text, above_header))
    characters = 0
    for count, line in enumerate(islice(text, HEAD_ROWS)):
        lines.append(line)
        characters += len(line)
        if characters > _HEAD_CHARACTERS and count >= _FEWEST_HEAD_ROWS:
            break
    return lines


def _usual_decimal(cells: list[str], separator: str, layout: Layout) -> str | None:
    """A point, unless the file may come from a country that writes 1.234 or 1,234 otherwise."""
    if separator == ";" and len(layout.header) > 1:
        return None
    return None if separator != "," and any(map(re.compile(r"\d,\d").search, cells)) else "."


def choose_encoding(source: Source, study: Study) -> str:
    if study.encoding:
        return study.encoding
    with source.binary() as stream:
        # Stretches of ASCII tell nothing, and are most of a large file.
        pieces = iter(lambda: stream.read(2**18) + stream.readline(), b"")
        raw = stream.read(2**14) + stream.readline()
        raw += b"".join(piece for piece in pieces if not piece.isascii())
    found = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) or 1)
    return (found["encoding"] or "utf-8").lower()


def _blocks(
    source: Source,
    encoding: str,
    dialect: Dialect,
    layout: Layout,
    decimal: str | None,
    skipped: Skipped,
    numbers: NumberColumns,
    on_progress: OnProgress = unwatched,
) -> Iterator[pa.Table]:
    width, line, text = len(layout.header), layout.first_line, ""
    size = max(BLOCK_CHARACTERS, BLOCK_CHARACTERS * width // 250)
    tries = _TYPED_TRIES
    with source.text(encoding) as stream:
        for _ in islice(stream, line - 1):
            pass
        while more := stream.read(size):
            rest = stream.readline()
            # The last row is the empty line added here, or else a row whose quote is still open.
            text = "".join((text, more, rest, "\n" if (rest or more).endswith("\n") else "\n\n"))
            on_progress(stream.buffer.tell() / source.size)
            if numbers and decimal and tries and len(more) == size:
                typed = typed_rows(text, line, dialect, width, numbers, decimal)
                tries = tries - 1 if typed is None else _TYPED_TRIES
                if typed is not None:
                    yield typed
                    text, line = "", line + len(typed)
                    continue
            block, ragged, end = split_rows(text, line, dialect, width)
            last = max([*block["line"][-1:].to_pylist(), *(row.line for row in ragged[-1:])])
            whole = block[: np.searchsorted(block["line"], last)]
            yield _data_rows(whole, [row for row in ragged if row.line < last], skipped)
            unread = (
                text.rsplit("\n", end - last + 1)[last - end - 1 : -1] if last + 1 < end else ()
            )
            text, line = "\n".join(unread), last
    if text:
        raise open_quote(line)


def _data_rows(block: pa.Table, ragged: list[Record], skipped: Skipped) -> pa.Table:
    """Passes through `block_of` only the ragged rows, and those that may be empty or comments."""
    first = pc.utf8_ltrim_whitespace(block.column(0))
    blank = np.flatnonzero(pc.binary_length(first).to_numpy() == 0)
    for position in range(1, block.num_columns - 1):
        if not len(blank):
            break
        cells = pc.utf8_ltrim_whitespace(block.column(position).take(blank))
        blank = blank[pc.binary_length(cells).to_numpy() == 0]
    odd = np.array(pc.starts_with(first, "#"))
    odd[blank] = True
    if not ragged and not odd.any():
        return block
    kept = block_of(ragged + records_of(block.filter(odd)), block.num_columns - 1, skipped)
    block = block.filter(~odd)
    return pa.concat_tables([block, kept]).sort_by("line") if len(kept) else block
