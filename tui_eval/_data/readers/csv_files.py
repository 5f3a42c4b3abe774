"""The reader of CSV, TSV and space-separated text."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tui_eval._core.errors import InputError
from tui_eval._core.study import Study
from tui_eval._data.parsing.decimal_mark import detect_decimal
from tui_eval._data.readers.header_and_footer import HEAD_ROWS, Layout, Record, find_layout
from tui_eval._data.readers.separators import SEPARATORS, choose_separator
from tui_eval._data.readers.source import Source
from tui_eval._data.readers.text_cells import Skipped, block_of, records_of, table_from_cells
from tui_eval._data.table import Table, quoted

BLOCK_CHARACTERS = 2**22
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]
_CELL_LINES = 2_000
"""A row that runs over more lines is taken for a stray quote, which would swallow rows."""


def read_csv(source: Source, study: Study) -> Table:
    encoding = choose_encoding(source, study)
    with source.binary() as stream:
        has_nulls = b"\0" in stream.readline(100).strip(b"\0\r\n")
    if has_nulls and not study.encoding and not encoding.startswith("utf-16"):
        raise InputError(
            "The file is not text, Excel, Parquet or ARFF. Unpack it or save it as CSV; "
            "if it is text, pass --encoding.",
            "data",
        )
    with source.text(encoding) as text:
        head = list(islice(text, HEAD_ROWS + max(0, study.header_row or 0)))
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0] if head else "", re.IGNORECASE):
        head[0] = "\n"  # A line for Excel, which names the separator.
    separator = choose_separator(head, study, declared[1] if declared else None)
    single, others = _split("".join(head) + "\n", 1, separator, 1)
    records = sorted(records_of(single) + others, key=lambda record: record.line)
    layout = find_layout(records, study)
    notes = [f"{encoding} text"]
    if len(layout.header) > 1:
        notes.append(f"separated by {SEPARATORS.get(separator, quoted(separator))}")
    cells = [cell for row in records if row.line >= layout.first_line for cell in row.cells]
    decimal = study.decimal or detect_decimal(cells) or _usual_decimal(cells, separator, layout)
    blocks = partial(_blocks, source, encoding, separator, layout)
    return table_from_cells(blocks, layout, study, notes, decimal)


def _usual_decimal(cells: list[str], separator: str, layout: Layout) -> str | None:
    """A point, unless the file may come from a country that writes 1.234 or 1,234 otherwise."""
    if separator == ";" and len(layout.header) > 1:
        return None
    return None if separator != "," and any(map(re.compile(r"\d,\d").search, cells)) else "."


def choose_encoding(source: Source, study: Study) -> str:
    if study.encoding:
        return study.encoding
    with source.binary() as stream:
        raw = stream.read()
    found = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) or 1)
    return (found["encoding"] or "utf-8").lower()


def _blocks(
    source: Source, encoding: str, separator: str, layout: Layout, skipped: Skipped
) -> Iterator[pa.Table]:
    width, line, text = len(layout.header), layout.first_line, ""
    size = max(BLOCK_CHARACTERS, BLOCK_CHARACTERS * width // 500)
    with source.text(encoding) as stream:
        for _ in islice(stream, line - 1):
            pass
        while more := stream.read(size) + stream.readline():
            text += more.removesuffix("\n") + "\n"
            # The last row is the added empty line, or else a row whose quote is still open.
            block, ragged = _split(text + "\n", line, separator, width)
            last = max([*block["line"][-1:].to_pylist(), *(row.line for row in ragged[-1:])])
            whole = block[: np.searchsorted(block["line"], last)]
            yield _data_rows(whole, [row for row in ragged if row.line < last], skipped)
            unread = line + text.count("\n") - last + 1
            text, line = "\n".join(text.rsplit("\n", unread)[-unread:]), last
    if text:
        raise _open_quote(line)


def _data_rows(block: pa.Table, ragged: list[Record], skipped: Skipped) -> pa.Table:
    """Passes through `block_of` only the ragged rows, and those that may be empty or comments."""
    first, *columns, _ = block.columns
    odd = pc.equal(pc.utf8_trim_whitespace(first), "")
    for column in columns:
        if not pc.any(odd).as_py():
            break
        odd = pc.and_(odd, pc.equal(pc.utf8_trim_whitespace(column), ""))
    odd = pc.or_(odd, pc.starts_with(pc.utf8_ltrim_whitespace(first), "#"))
    if not ragged and not pc.any(odd).as_py():
        return block
    kept = block_of(ragged + records_of(block.filter(odd)), len(columns) + 1, skipped)
    return pa.concat_tables([block.filter(pc.invert(odd)), kept]).sort_by("line")


def _split(text: str, line: int, separator: str, width: int) -> tuple[pa.Table, list[Record]]:
    """The rows that have `width` cells, with a last column of their lines, and the other rows."""
    text, separator = _without_padding(text, separator)
    ragged: list[pyarrow.csv.InvalidRow] = []
    block = _parse(text, separator, width, ragged)
    others = np.array([row.number - 1 for row in ragged], dtype=int)
    heights = np.ones(len(block) + len(ragged), dtype=int)
    regular = np.delete(np.arange(len(heights)), others)
    if len(heights) != text.count("\n"):
        heights[others] += np.array([row.text.count("\n") for row in ragged], dtype=int)
        heights[regular] += sum(pc.count_substring(c, "\n").to_numpy() for c in block.columns)
    lines = line + np.cumsum(heights) - heights
    if heights.max() > _CELL_LINES:
        raise _open_quote(lines[np.argmax(heights > _CELL_LINES)])

    records: list[Record] = []
    for length in {row.actual_columns for row in ragged}:
        alike = [row for row in ragged if row.actual_columns == length]
        part = _parse("".join(f"{row.text}\n" for row in alike), separator, length, [])
        records += records_of(part.append_column("line", [lines[[r.number - 1 for r in alike]]]))
    return block.append_column("line", [lines[regular]]), sorted(records, key=lambda r: r.line)


def _parse(text: str, separator: str, width: int, ragged: list[pyarrow.csv.InvalidRow]) -> pa.Table:
    """Arrow's parser. Rows of another width go to `ragged`."""

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged.append(row)
        return "skip"

    names, raw = [*map(str, range(width))], text.encode()
    return pyarrow.csv.read_csv(
        pa.BufferReader(raw),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(raw) + 1, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=separator, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )


def _without_padding(text: str, separator: str) -> tuple[str, str]:
    """The text and its separator as Arrow needs them: one byte, and a quote right after it."""
    gap, paddings = f"{re.escape(separator)} *", [' "'] if '"' in text else []
    if separator == " ":
        text = "\n".join(map(str.strip, text.split("\n")))
        gap, paddings = "[ \t]+", ["  ", "\t"]
    if separator.isascii() and not any(padding in text for padding in paddings):
        return text, separator
    start = re.compile(rf'(?:({gap})|^ *)("(?:[^"]++|"")*+"?)?', re.MULTILINE)
    return start.sub(lambda cell: "\x1f" * bool(cell[1]) + (cell[2] or ""), text), "\x1f"


def _open_quote(line: int) -> InputError:
    return InputError(f"Line {line} opens a quote that is not closed. Close or remove it.", "data")
