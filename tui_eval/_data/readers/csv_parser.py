"""Splitting text into rows and cells with Arrow's CSV parser, keeping each row's line number."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tui_eval._core.study.reading_rules import ReadingRules
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers.layout.records import Record
from tui_eval._data.readers.text_cells import NumberColumns, records_of

_ROW_LINES = 2_000
"""A row that runs over more lines is taken for a stray quote, which would swallow rows."""


@dataclass(frozen=True)
class Dialect:
    separator: str
    has_single_quotes: bool = False

    @property
    def cell_start(self) -> re.Pattern[str]:
        """Groups: the separator, a text in double quotes, one in single quotes, an apostrophe."""
        mark = re.escape(self.separator)
        gap = "[ \t]+" if self.separator == " " else f"{mark} *"
        double = r'"(?:[^"]++|"")*+"?'
        single = (
            rf"'((?:\\'|''|[^'\n])*+)'(?= *(?:{gap}|$))|(')" if self.has_single_quotes else "(?!)()"
        )
        return re.compile(rf"(?:({gap})|^ *)(?:({double})|{single})?", re.MULTILINE)


class ParsedRows(NamedTuple):
    regular: pa.Table
    """Those of the expected width, with a last column of their lines."""
    ragged: list[Record]
    end: int
    """The number of the line after the text."""


def dialect_of(head: str, separator: str, rules: ReadingRules) -> Dialect:
    """Single quotes count if nearly all that open a cell also close it, unlike that of '90s."""
    dialect = Dialect(separator, has_single_quotes=True)
    if "'" not in head or not rules.single_quotes:
        return Dialect(separator)
    groups = [cell.lastindex for cell in dialect.cell_start.finditer(head)]
    return dialect if groups.count(3) > 9 * groups.count(4) else Dialect(separator)


def split_rows(text: str, line: int, dialect: Dialect, width: int) -> ParsedRows:
    """Splits a text that starts on `line` and ends with a line break."""
    text, separator = _standard(text, dialect)
    ragged: list[pyarrow.csv.InvalidRow] = []
    raw = text.encode()
    breaks = _line_breaks(raw)
    block = _parse(raw, separator, width, ragged)
    others = np.array([row.number - 1 for row in ragged], dtype=int)
    heights = np.ones(len(block) + len(ragged), dtype=int)
    regular = np.delete(np.arange(len(heights)), others)
    if len(heights) != breaks:
        heights[others] += np.array([row.text.count("\n") for row in ragged], dtype=int)
        heights[regular] += sum(pc.count_substring(c, "\n").to_numpy() for c in block.columns)
    lines = line + np.cumsum(heights) - heights
    if heights.max() > _ROW_LINES:
        raise open_quote(lines[np.argmax(heights > _ROW_LINES)])

    records: list[Record] = []
    for length in {row.actual_columns for row in ragged}:
        alike = [row for row in ragged if row.actual_columns == length]
        part = _parse("".join(f"{row.text}\n" for row in alike).encode(), separator, length, [])
        records += records_of(part.append_column("line", [lines[[r.number - 1 for r in alike]]]))
    records.sort(key=lambda record: record.line)
    return ParsedRows(block.append_column("line", [lines[regular]]), records, line + breaks)


def typed_rows(
    text: str, line: int, dialect: Dialect, width: int, numbers: NumberColumns, decimal: str
) -> pa.Table | None:
    """The quick way to split a text that ends with an empty line: Arrow converts the numbers.

    `None` unless each line is a whole row of data, with no new spelling of a number or a gap.
    """
    text, separator = _standard(text, dialect)
    raw, ragged = text.encode(), list[pyarrow.csv.InvalidRow]()
    words = {""}.union(*numbers.values())
    try:
        block = _parse(raw, separator, width, ragged, numbers, decimal, words)
    except pa.ArrowInvalid:
        return None
    if ragged or (b'"' in raw and len(block) != _line_breaks(raw)):
        return None
    block = block[:-1]
    has_no_number = np.ones(len(block), dtype=bool)
    for position, own_words in numbers.items():
        column = block.column(position)
        if not np.isfinite(pc.sum(column, min_count=0).as_py()):
            return None
        if column.null_count and not words <= {"", *own_words}:
            return None
        if has_no_number.any():
            has_no_number &= np.asarray(column.is_null())
    if has_no_number.any() or (0 not in numbers and b"#" in raw and _has_comments(block)):
        return None
    return block.append_column("line", [np.arange(line, line + len(block))])


def _has_comments(block: pa.Table) -> bool:
    return bool(pc.any(pc.match_substring_regex(block.column(0), "#[ #]")).as_py())


def _line_breaks(raw: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(raw, np.uint8) == ord("\n")))


def _parse(
    raw: bytes,
    separator: str,
    width: int,
    ragged: list[pyarrow.csv.InvalidRow],
    numbers: Iterable[int] = (),
    decimal: str = ".",
    gap_words: Iterable[str] = (),
) -> pa.Table:
    """Arrow's parser. Rows of another width go to `ragged`. Only `numbers` are not left as text."""

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged.append(row)
        return "skip"

    names = [*map(str, range(width))]
    types = dict.fromkeys(names, pa.large_string()) | dict.fromkeys(map(str, numbers), pa.float64())
    return pyarrow.csv.read_csv(
        pa.BufferReader(raw),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(raw) + 1, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=separator, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(
            column_types=types, check_utf8=False, decimal_point=decimal, null_values=gap_words
        ),
    )


def _standard(text: str, dialect: Dialect) -> tuple[str, str]:
    """The text and its separator as Arrow needs them: one byte, and a double quote right after."""
    separator, paddings = dialect.separator, [' "'] if '"' in text else []
    if separator == " ":
        text, paddings = "\n".join(map(str.strip, text.split("\n"))), ["  ", "\t"]
    if (
        separator.isascii()
        and not dialect.has_single_quotes
        and not any(p in text for p in paddings)
    ):
        return text, separator

    def standard(cell: re.Match[str]) -> str:
        start = "\x1f" if cell[1] else ""
        if cell[3] is None:
            return start + (cell[cell.lastindex] if cell.lastindex in (2, 4) else "")
        return start + '"{}"'.format(re.sub(r"[\\']'", "'", cell[3]).replace('"', '""'))

    return dialect.cell_start.sub(standard, text), "\x1f"


def open_quote(line: int) -> InputError:
    return InputError(f"Line {line} opens a quote that is not closed. Close or remove it.", "data")
