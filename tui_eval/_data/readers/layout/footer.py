"""Detecting the notes and totals under the data."""

import re

from tui_eval._data.readers.layout.body_shape import BodyShape
from tui_eval._data.readers.layout.header import Layout
from tui_eval._data.readers.layout.records import Record, is_figure, is_word
from tui_eval._data.table import loose

FOOTER_ROWS = 20
_TOTAL = re.compile(r"(grand |sub-?)?totals?( général)?|totaux|sum|somme|summe|gesamt")
_MEAN = re.compile(r"average|mean|moyenne|mittelwert")
_OPENING = re.compile(r"(?is)(sources?|(foot)?notes?|quellen?|anmerkungen?)( ?:.*)?")
_NOTE = re.compile(r"(sources?|notes?)\b.*|[*†©(].*|.*:.*|(\S+\s+){3}.*", re.IGNORECASE | re.DOTALL)


def is_footer(cells: list[str], earlier: set[str] | None) -> bool:
    """Whether a last row is a note or a total. `earlier` holds labels that rows of data have.

    With `None`, whether it could be one.
    """
    filled = Record(0, cells).filled
    label = filled[0]
    if label in (earlier or ()) or len(cells) == 1:
        return False
    # Among a few labels, "average" is one more, and so is a word beside one empty cell.
    stands_out = earlier is None or len(earlier) >= 10
    if len(filled) == 1 and label == cells[0].strip() and is_word(label):
        return stands_out or len(cells) > 2
    word = loose(label).rstrip(" :")
    return bool(_TOTAL.fullmatch(word) or (stands_out and _MEAN.fullmatch(word)))


def may_end_notes(row: Record, shape: BodyShape) -> bool:
    return not shape.numeric or not shape.is_data(row) or opens_notes(row.filled[0])


def notes_start(rows: list[Record], shape: BodyShape) -> int:
    """Where a block of notes starts among the last rows, or else their number.

    It opens with a word such as "Notes", or follows an empty row and has text in place of numbers.
    """
    start = len(rows)
    for at in range(len(rows) - 1, max(0, len(rows) - 1 - FOOTER_ROWS), -1):
        row, block = rows[at], rows[at:]
        is_opening = opens_notes(row.filled[0])
        if not may_end_notes(row, shape):
            break
        if any(row.filled[0] in earlier.filled for earlier in rows[:at]):
            continue
        is_set_apart = (
            row.line > rows[at - 1].line + 1 and rows[at - 1].line <= rows[at - 2].line + 1
        )
        cells = [cell for note in block for cell in shape.among_numbers(note)]
        has_text = any(map(is_word, cells)) and not any(map(is_figure, cells))
        is_lone = len(row.filled) == 1 < shape.width and bool(shape.numeric)
        if (is_opening and (is_set_apart or is_lone or has_text or ":" in row.filled[0])) or (
            is_set_apart and has_text
        ):
            start = at
    return start


def opens_notes(cell: str) -> bool:
    return bool(_OPENING.fullmatch(cell.strip()))


def may_be_new_row(row: Record, above: Record, layout: Layout) -> bool:
    """Whether what looks like a footer is a row to predict, whose other cells may all be gaps."""
    features, label = layout.expected.by_name, row.filled[0]
    feature = features.get(loose(layout.header[[*map(str.strip, row.cells)].index(label)]))
    if feature and (feature.words or loose(label) in map(loose, feature.levels or ())):
        return True
    is_lone_label = len(row.filled) == 1 and not (feature and feature.levels is None)
    is_note = _NOTE.fullmatch(label) or _TOTAL.fullmatch(loose(label)) or row.line > above.line + 1
    return bool(features) and is_lone_label and not is_note
