"""Detecting the header row and the first row of data, under any titles and comments."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.parsing.numbers import as_number
from tui_eval._data.readers.column_names import check_width
from tui_eval._data.readers.layout.orange import orange_rows
from tui_eval._data.readers.layout.records import (
    SEEN_COLUMNS,
    Record,
    is_comment,
    is_figure,
    is_word,
)
from tui_eval._data.table import Expected, loose

HEAD_ROWS = 200
"""How many rows are enough to see a file's layout."""
_RULE = re.compile(r"[-=+:|\s]*[-=]{3}[-=+:|\s]*")


@dataclass(frozen=True)
class Layout:
    header: list[str]
    """One cell for each column; empty where the column has no name."""
    first_line: int
    """Where the data start."""
    notes: tuple[str, ...]
    line_word: str
    """What messages call a line: in a sheet, "row"."""
    expected: Expected
    declared: tuple[tuple[str, str], ...] = ()
    """Each column's type and role, where the file has Orange's two rows of them."""
    units: Record | None = None


class _BodyShape:
    """What the rows of data look like, judged from the later rows of the file's head."""

    def __init__(self, records: list[Record]) -> None:
        body = records[len(records) // 3 :][-60:]
        lengths = Counter(len(record.cells) for record in body)
        self.width = max(lengths, key=lambda length: (lengths[length], length))
        self.used = [i for i in range(self.width) if any(row.cell(i) for row in body)]
        seen = self.used[:SEEN_COLUMNS] + self.used[SEEN_COLUMNS:][-1:]
        self.values = {i: Counter(row.cell(i) for row in records) for i in seen}
        self.numeric = [
            i for i in seen if sum(is_figure(r.cell(i)) - is_word(r.cell(i)) for r in body) > 0
        ]

    def among_numbers(self, record: Record) -> list[str]:
        return [record.cell(i) for i in self.numeric]

    def spans(self, record: Record) -> bool:
        return 2 * len(record.filled) >= len(self.used) + (len(self.used) > 2)

    def has_figures(self, record: Record) -> bool:
        return len(record.cells) == self.width and self.is_data(record)

    def is_data(self, record: Record) -> bool:
        """Numbers stand where the others have them or, with no numbers at all, labels recur."""
        if not self.numeric:
            counts = [values[record.cell(i)] for i, values in self.values.items() if record.cell(i)]
            return 2 * sum(count > 1 for count in counts) > len(counts)
        cells = self.among_numbers(record)
        return any(map(is_figure, cells)) and not any(map(is_word, cells))


def find_layout(
    head: list[Record], study: Study, expected: Expected, line_word: str = "line"
) -> Layout:
    """Finds the column names and the first row of data among a file's first records."""
    records = [record for record in head if record.filled]
    if not records:
        raise InputError("The file is empty: it has no rows.", "data")
    check_width(max(len(record.cells) for record in records))
    start = study.header_row or 0
    rows = [r for r in records if r.line >= start and not is_comment(r.cells, 0)] or records
    shape = _BodyShape(rows)
    if study.header_row is None:
        header = _expected_header(records, expected)
        if header is None and len(rows) > 1 and orange_rows(rows[0], rows[1:], shape.width):
            header = rows[0]
        header = header or _guess_header(records, rows, shape, study)
    else:
        header = next((record for record in records if record.line == study.header_row), None)
        if header is None and study.header_row != 0:
            raise InputError(
                f"There are no column names on {line_word} {study.header_row}. Count {line_word}s "
                "from 1, or pass --header-row 0 if the columns have no names.",
                "header_row",
            )
    if header is None:
        full = (r for r in rows if shape.spans(r) or (expected.features and shape.has_figures(r)))
        first = next(full, rows[0]) if study.header_row is None else records[0]
        notes = ["no header, so the columns are numbered"]
        if first is not records[0]:
            notes.append(f"data from {line_word} {first.line}")
        return Layout([""] * shape.width, first.line, tuple(notes), line_word, expected)
    return _layout_under(
        header, [row for row in rows if row.line > header.line], shape, study, expected, line_word
    )


def _expected_header(records: list[Record], expected: Expected) -> Record | None:
    """The first row that has all the names which a model looks for."""
    for record in records if expected.features else ():
        if len(record.cells) >= len(expected.by_name) and expected.by_name.keys() <= set(
            map(loose, record.cells)
        ):
            return record
    return None


def _guess_header(
    records: list[Record], rows: list[Record], shape: _BodyShape, study: Study
) -> Record | None:
    """The row with the most names above the data. Of equals, the first after the last gap."""
    spanning = list(filter(shape.spans, rows)) or rows
    is_data = [shape.is_data(row) for row in spanning]
    start = next((i for i in range(len(is_data)) if all(is_data[i : i + 3])), len(is_data))
    above = [row for row, data in zip(spanning[:start], is_data, strict=False) if not data]
    gaps = [later.line for row, later in pairwise(records) if later.line > row.line + 1]

    if not shape.numeric and (len(above) > 5 or not any(is_data)):
        gaps = []  # With nothing to tell rows from names, a gap may as well be among the data.

    def merit(row: Record) -> tuple[int, int]:
        names = len(set(row.filled)) + (not row.cell(0))
        words_above_numbers = sum(map(is_word, shape.among_numbers(row)))
        return names + words_above_numbers, sum(line <= row.line for line in gaps)

    first = spanning[0]
    if _are_numeric_names(first, shape, study):
        return first
    if above := [row for row in above if any(map(is_word, row.filled))]:
        return max(above, key=merit)
    # NumPy and many instruments write the names in a last comment.
    comments = [r for r in records if r.line < first.line and is_comment(r.cells, 0)]
    if comments and len(_uncommented(comments[-1].cells, shape.width)) == shape.width:
        return comments[-1]
    return None


def _are_numeric_names(row: Record, shape: _BodyShape, study: Study) -> bool:
    """Years, wavelengths and pandas' 0, 1, 2 rise in equal steps, as a row of data seldom does."""
    if not shape.is_data(row):
        return False
    if study.target and loose(study.target) in map(loose, row.filled):
        return True
    numbers = [n for n in map(as_number, shape.among_numbers(row)) if n is not None]
    steps = {round(later - number, 6) for number, later in pairwise(numbers)}
    are_years = all(1900 <= number <= 2100 for number in numbers)
    is_long = are_years or len(numbers) > 4 or numbers[:3] == [0, 1, 2]
    return len(steps) == 1 and steps != {0} and is_long


def _uncommented(cells: list[str], width: int) -> list[str]:
    if not is_comment(cells, 0) and not (cells[0] == "#" and len(cells) > width):
        return cells
    if cells[0].lower().startswith("# of "):
        return cells
    first = cells[0].strip("# ")
    return [first, *cells[1:]] if first or len(cells) <= width else cells[1:]


def _layout_under(
    header: Record,
    rows: list[Record],
    shape: _BodyShape,
    study: Study,
    expected: Expected,
    line_word: str,
) -> Layout:
    names = _uncommented(header.cells, shape.width)
    while len(names) > shape.width and not names[-1].strip():
        names = names[:-1]
    notes = [f"header on {line_word} {header.line}"] if header.line > 1 else []
    if shape.numeric and shape.is_data(header):
        notes.append("the header holds numbers")
    if len(names) == shape.width - 1 and shape.used[-1:] == [len(names)]:
        labels = [row.cells[0] for row in rows]
        if len(set(labels)) == len(labels):  # R writes no name above its row names.
            names = ["", *names]
    width = max(len(names), shape.width)
    declared = orange_rows(header, rows, width) if study.reading_rules.declared_types else ()
    units = None
    if declared:
        notes.append(f"types and roles on {line_word}s {header.line + 1} and {header.line + 2}")
        rows = [row for row in rows if row.line > header.line + 2]
    elif len(rows) > 1 and _is_subheading(rows[0], shape, study, expected):
        notes.append(f"skipped {line_word} {rows[0].line}, under the header")
        units, *rows = rows
    first_line = rows[0].line if rows else header.line + (3 if declared else 1)
    return Layout(
        names + [""] * (shape.width - len(names)),
        first_line,
        tuple(notes),
        line_word,
        expected,
        declared,
        units,
    )


def _is_subheading(row: Record, shape: _BodyShape, study: Study, expected: Expected) -> bool:
    """A row of units, or a line drawn under the names."""
    cells = shape.among_numbers(row)
    words = [cell for cell in cells if is_word(cell) and cell not in study.missing]
    is_lone_unit = len(words) == 1 and shape.width > 1 and set(row.filled) <= set(cells)
    are_units = (len(words) > 1 or is_lone_unit) and not any(map(is_figure, cells))
    is_rule = all(map(_RULE.fullmatch, row.filled))
    return is_rule or (are_units and not _has_known_label(row, shape, expected))


def _has_known_label(row: Record, shape: _BodyShape, expected: Expected) -> bool:
    levels = {level for feature in expected.features for level in feature.levels or ()}
    return any(
        is_word(cell := row.cell(i)) and (values[cell] > 1 or cell in levels)
        for i, values in shape.values.items()
        if i not in shape.numeric
    )
