"""Text files: CSV, TSV and columns set apart by spaces."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.csv

from tui_eval._core.errors import InputError
from tui_eval._core.study import Study
from tui_eval._data.grid import Irregular, block_of, table_from_grid
from tui_eval._data.layout import HEAD_ROWS, Layout, Record, find_layout
from tui_eval._data.numbers import detect_decimal
from tui_eval._data.separators import SEPARATORS, choose_separator
from tui_eval._data.source import Source
from tui_eval._data.table import Table, quoted

BLOCK_CHARACTERS = 2**22
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]
_TABS_OUTSIDE_QUOTES = re.compile(r'("[^"]*")|\t')


def read_delimited(source: Source, study: Study) -> Table:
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
    records = list(_records(head, 1, separator, strict=False))
    layout = find_layout(records, study)
    notes = [f"{encoding} text"]
    if len(layout.header) > 1:
        notes.append(f"separated by {SEPARATORS.get(separator, quoted(separator))}")
    cells = [cell for row in records if row.line >= layout.first_line for cell in row.cells]
    decimal = study.decimal or detect_decimal(cells) or _usual_decimal(cells, separator, layout)
    return table_from_grid(_TextGrid(source, encoding, separator, layout), study, notes, decimal)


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


def _records(
    lines: Iterable[str], start: int, separator: str, *, strict: bool = True
) -> Iterator[Record]:
    """With `strict`, a quote that never closes is refused instead of swallowing the rest."""
    if separator == " ":
        lines = (
            _TABS_OUTSIDE_QUOTES.sub(lambda match: match[1] or " ", line).strip() + "\n"
            for line in lines
        )
    ended = False

    def watched() -> Iterator[str]:
        nonlocal ended
        yield from lines
        ended = True

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True)
    line = start
    try:
        for cells in reader:
            if ended and strict:
                raise csv.Error
            yield Record(line, cells)
            line = start + reader.line_num
    except csv.Error:
        raise InputError(
            f"Line {line} opens a quote that is not closed, or has a cell of more than "
            f"{csv.field_size_limit():,} characters. Close or remove the quote.",
            "data",
        ) from None


@dataclass(frozen=True)
class _TextGrid:
    source: Source
    encoding: str
    separator: str
    layout: Layout
    line_word: str = "line"

    def blocks(self, irregular: Irregular) -> Iterator[pa.Table]:
        width, start = len(self.layout.header), self.layout.first_line
        size = max(BLOCK_CHARACTERS, BLOCK_CHARACTERS * width // 500)
        with self.source.text(self.encoding) as stream:
            for _ in islice(stream, start - 1):
                pass
            while lines := stream.readlines(size):
                block = self._regular_block(lines, start, irregular)
                if block is None:
                    block = block_of(self._to_end_of(lines, stream, start), width, irregular)
                yield block
                start += len(lines)

    def _to_end_of(self, lines: list[str], stream: Iterable[str], start: int) -> Iterator[Record]:
        """The records that start in `lines`, to which are added any that the last runs on into."""
        remaining = len(lines)

        def supply() -> Iterator[str]:
            nonlocal remaining
            for line in lines.copy():
                remaining -= 1
                yield line
            for line in stream:
                lines.append(line)
                yield line

        for record in _records(supply(), start, self.separator):
            yield record
            if not remaining:
                return

    def _regular_block(self, lines: list[str], start: int, irregular: Irregular) -> pa.Table | None:
        """Lets Arrow split lines that are one full row each, many times faster than `csv` does."""
        has_text = re.compile(rf'[^{re.escape(self.separator)}"\s]').search
        filled = [index for index, line in enumerate(lines) if has_text(line)]
        text = "".join([lines[index] for index in filled])
        if not filled or lines[filled[-1]].count('"') % 2 or self._needs_care(text):
            return None
        names = [*map(str, range(len(self.layout.header)))]
        raw = text.encode()
        try:
            block = pyarrow.csv.read_csv(
                pa.BufferReader(raw),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=len(raw) + 1, column_names=names
                ),
                pyarrow.csv.ParseOptions(delimiter=self.separator),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
            )
        except pa.ArrowInvalid:
            return None
        if len(block) != len(filled):
            return None
        irregular.empty += len(lines) - len(filled)
        return block.append_column("line", pa.array(np.array(filled) + start))

    def _needs_care(self, text: str) -> bool:
        """Whether the text has comments or padding, of which Arrow knows nothing."""
        if "#" in text and re.search(r'^[ "]*#', text, re.MULTILINE):
            return True
        if self.separator == " ":
            return any(padding in f"\n{text}" for padding in ("  ", "\t", " \n", "\n "))
        is_padded = " " in text and '"' in text and f'{self.separator} "' in text
        return is_padded or not self.separator.isascii()
