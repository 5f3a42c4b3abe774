"""Detecting rows that go with the header: a second row of names, or a survey's questions."""

from collections.abc import Collection
from itertools import pairwise

from tui_eval._data.readers.layout.body_shape import BodyShape
from tui_eval._data.readers.layout.records import Record, is_figure, is_word

_SENTENCE_WORDS = 3


def joined_names(
    top: Record, bottom: Record, shape: BodyShape, merged: Collection[tuple[int, int]]
) -> list[str] | None:
    """Both rows' names, if together they give each column its own.

    `merged` holds the line and position of each cell that a sheet has merged with the one on its
    left. In a row without any, a name stands for the empty cells on its right.
    """
    spreads = len(top.filled) > 1 or not top.cell(0)
    is_title = not spreads or len(top.cells) < shape.width or top.filled[0].endswith(":")
    cells = [top.cell(position) for position in shape.used]
    has_group = any(name and later in ("", name) for name, later in pairwise(cells))
    if is_title or not has_group or bottom.line != top.line + 1:
        return None
    has_merges = any(line == top.line for line, _ in merged)
    names, group = [], ""
    for position in range(shape.width):
        own = bottom.cell(position)
        continues = (top.line, position) in merged if has_merges else bool(own)
        group = top.cell(position) or (group if continues else "")
        names.append(" ".join(dict.fromkeys(filter(None, (group, own)))))
        group = group if own else ""
    return names if names_each_column(names, shape) else None


def names_each_column(cells: list[str], shape: BodyShape) -> bool:
    names = [Record(0, cells).cell(position) for position in shape.used]
    return all(names) and len(set(names)) == len(names)


def may_be_names(row: Record, shape: BodyShape) -> bool:
    """It has words where the data have numbers, and no numbers there."""
    cells = shape.among_numbers(row)
    return any(map(is_word, cells)) and not any(map(is_figure, cells))


def words_questions(row: Record, shape: BodyShape) -> bool:
    """Sentences that no other row has, above columns of numbers or of a few short answers."""
    closed = [
        position
        for position, values in shape.values.items()
        if position in shape.numeric or 2 * len(values) <= values.total()
    ]
    cells = {position: row.cell(position) for position in closed}
    if not all(is_word(cell) and shape.values[at][cell] == 1 for at, cell in cells.items()):
        return False
    questions = [cell for cell in cells.values() if cell.endswith("?") or cell.startswith('{"')]
    sentences = [
        cell
        for at, cell in cells.items()
        if len(cell.split()) >= _SENTENCE_WORDS and len(cell) >= max(map(len, shape.values[at]))
    ]
    return bool(questions) or 2 * len(sentences) > max(len(cells), 2)
