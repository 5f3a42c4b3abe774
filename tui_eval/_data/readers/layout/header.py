"""Detecting the header row and the first row of data, under any titles and comments."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.parsing.numbers import as_number
from tui_eval._data.readers.column_names import ROW_NAMES, check_width
from tui_eval._data.readers.layout.body_shape import BodyShape
from tui_eval._data.readers.layout.further_names import (
    joined_names,
    may_be_names,
    names_each_column,
    words_questions,
)
from tui_eval._data.readers.layout.orange import orange_rows
from tui_eval._data.readers.layout.records import (
    Record,
    is_comment,
    is_figure,
    is_word,
)
from tui_eval._data.table import Expected, loose, quoted

HEAD_ROWS = 200
"""How many rows are enough to see a file's layout."""
_PROSE = re.compile(r"^[A-Z][a-z]*( [a-z]+)+$|[.:!]$| (of|the|and|by|for|with|from|is|are) ")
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
    heading: tuple[Record, ...] = ()
    """The rows of names and those under them, which joined files repeat among the data."""
    shape: BodyShape | None = None
    """By which notes under the data are known."""
    totals: tuple[Record, ...] = ()
    """The rows to skip as totals, each with its label alone."""


def find_layout(
    head: list[Record],
    study: Study,
    expected: Expected,
    line_word: str = "line",
    merged: Collection[tuple[int, int]] = (),
) -> Layout:
    """Finds the column names and the first row of data among a file's first records.

    `merged` holds the line and position of each cell that is merged with the one on its left.
    """
    records = [record for record in head if record.filled]
    if not records:
        raise InputError("The file is empty: it has no rows.", "data")
    check_width(max(len(record.cells) for record in records))
    if study.reading_rules.extra_rows:
        records = _with_split_comments(records)
    start = study.header_row or 0
    rows = [r for r in records if r.line >= start and not is_comment(r.cells, 0)] or records
    shape = BodyShape(rows)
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
        return Layout(
            [""] * shape.width,
            first.line,
            tuple(notes),
            line_word,
            expected,
            shape=shape if study.reading_rules.extra_rows else None,
        )
    under = [row for row in rows if row.line > header.line]
    if not study.reading_rules.extra_rows:
        return _layout_under(header, under, shape, study, expected, line_word)

    heading, notes = [header], []
    above = [row for row in rows if row.line < header.line]
    if two_rows := _two_rows_of_names([*above[-1:], header, *under[:1]], header, shape, merged):
        heading, names = two_rows
        header = Record(heading[0].line, names)
        under = [row for row in under if row.line > heading[1].line]
        notes.append(f"names on {line_word}s {header.line} and {heading[1].line}")
    while len(under) > 1 and words_questions(under[0], shape):
        if _has_known_label(under[0], shape, expected):
            break
        heading.append(row := under.pop(0))
        notes.append(f"skipped {line_word} {row.line}, {quoted(row.filled[0])}, under the header")
    layout = _layout_under(header, under, shape, study, expected, line_word)
    heading += filter(None, [layout.units])
    return replace(layout, notes=(*layout.notes, *notes), heading=tuple(heading), shape=shape)


def _with_split_comments(records: list[Record]) -> list[Record]:
    """Marks the first lines as comments where spaces, as separators, have cut off their #."""
    split = list(takewhile(lambda record: record.cells[0] == "#", records))
    if len(split) == 1 and len(split[0].cells) == len(records[-1].cells):
        return records  # A column is called #.
    return [Record(r.line, ["# ", *r.cells[1:]]) for r in split] + records[len(split) :]


def _two_rows_of_names(
    near: list[Record], header: Record, shape: BodyShape, merged: Collection[tuple[int, int]]
) -> tuple[list[Record], list[str]] | None:
    """The header with the row above or below, and their names, if its own do not suffice."""
    if len(header.cells) < shape.width or names_each_column(header.cells, shape):
        return None
    has_row_names = all(rows == 1 for cell, rows in shape.values[shape.used[0]].items() if cell)
    if has_row_names and not merged and names_each_column([ROW_NAMES, *header.cells[1:]], shape):
        return None
    for top, bottom in pairwise(near):
        is_names = bottom is header or may_be_names(bottom, shape)
        if is_names and (names := joined_names(top, bottom, shape, merged)):
            return [top, bottom], names
    return None


def _expected_header(records: list[Record], expected: Expected) -> Record | None:
    """The first row that has all the names which a model looks for."""
    for record in records if expected.features else ():
        if len(record.cells) >= len(expected.by_name) and expected.by_name.keys() <= set(
            map(loose, record.cells)
        ):
            return record
    return None


def _guess_header(
    records: list[Record], rows: list[Record], shape: BodyShape, study: Study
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
        is_prose = study.reading_rules.extra_rows and _is_prose(comments[-1], study)
        return None if is_prose else comments[-1]
    return None


def _is_prose(comment: Record, study: Study) -> bool:
    """Split at its spaces, a sentence may have as many words as the table has columns."""
    mark, *words = comment.filled
    if mark.strip("#") or (study.target and loose(study.target) in map(loose, words)):
        return False
    return bool(_PROSE.search(" ".join(words)))


def _are_numeric_names(row: Record, shape: BodyShape, study: Study) -> bool:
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
    shape: BodyShape,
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


def _is_subheading(row: Record, shape: BodyShape, study: Study, expected: Expected) -> bool:
    """A row of units, or a line drawn under the names."""
    cells = shape.among_numbers(row)
    words = [cell for cell in cells if is_word(cell) and cell not in study.missing]
    is_lone_unit = len(words) == 1 and shape.width > 1 and set(row.filled) <= set(cells)
    are_units = (len(words) > 1 or is_lone_unit) and not any(map(is_figure, cells))
    is_rule = all(map(_RULE.fullmatch, row.filled))
    return is_rule or (are_units and not _has_known_label(row, shape, expected))


def _has_known_label(row: Record, shape: BodyShape, expected: Expected) -> bool:
    levels = {level for feature in expected.features for level in feature.levels or ()}
    return any(
        is_word(cell := row.cell(i)) and (values[cell] > 1 or cell in levels)
        for i, values in shape.values.items()
        if i not in shape.numeric
    )
