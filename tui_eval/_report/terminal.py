"""A result as plain text, as wide as a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from tui_eval._core.results.result import Result
from tui_eval._core.support.text import printable
from tui_eval._report.labels import shortened, without_middle
from tui_eval._report.outline import Block, outline
from tui_eval._report.text_table import TextTable

WIDTH = 80
_GAP = "  "
_SHORTEST_NAME = 26


def result_text(result: Result, width: int = WIDTH) -> str:
    return blocks_text(outline(result), width)


def blocks_text(blocks: Sequence[Block], width: int = WIDTH) -> str:
    def text(part: str | TextTable) -> str:
        return paragraph(part, width) if isinstance(part, str) else table_text(part, width)

    return "\n".join("\n".join(map(text, block)) + "\n" for block in blocks)


def paragraph(text: str, width: int = WIDTH) -> str:
    return textwrap.fill(printable(text), width, subsequent_indent="  ", break_on_hyphens=False)


def table_text(table: TextTable, width: int = WIDTH) -> str:
    """Shortens names. Columns that still have no room follow below, beside the names again."""
    columns = [list(map(printable, own)) for own in zip(table.header, *table.rows, strict=True)]
    names, numbers = columns[: table.names], columns[table.names :]
    room = width - sum(min(_width(own), _SHORTEST_NAME) + len(_GAP) for own in names)
    for heading in reversed(table.spare):
        if _span(list(map(_width, numbers))) > room:
            numbers = [column for column in numbers if column[0] != heading]
    parts = ["\n".join(_lines(names, some, width)) for some in _side_by_side(numbers, room)]
    title, footnote = paragraph(table.title, width), paragraph(table.footnote, width)
    return "\n".join(filter(None, [title, "\n\n".join(parts), footnote]))


def _side_by_side(columns: Sequence[list[str]], room: int) -> Iterator[list[list[str]]]:
    """As many at a time as fit. An interval stays with its value."""
    units: list[list[list[str]]] = []
    for column in columns:
        if units and column[0] == "interval":
            units[-1].append(column)
        else:
            units.append([column])
    taken: list[list[str]] = []
    for unit in units:
        if (
            taken
            and _span(
                [max(_floor(own[1:]), min(_width(own), room // 2)) for own in (*taken, *unit)]
            )
            > room
        ):
            yield taken
            taken = []
        taken += unit
    yield taken


def _lines(names: Sequence[list[str]], numbers: Sequence[list[str]], width: int) -> Iterator[str]:
    """The widest column gives way first."""
    widths = [min(_width(column), width) for column in (*names, *numbers)]
    floors = [1] * len(names) + [_floor(own[1:]) for own in numbers]
    while _span(widths) > width:
        shrinkable = [place for place, size in enumerate(widths) if size > floors[place]]
        if not shrinkable:
            break
        widths[max(shrinkable, key=widths.__getitem__)] -= 1
    fitted = [
        [cell + " " * (size - cell_len(cell)) for cell in shortened(column, size)]
        for column, size in zip(names, widths, strict=False)
    ]
    for column, size in zip(numbers, widths[len(names) :], strict=True):
        cells = (without_middle(cell, size) for cell in column)
        fitted.append([" " * (size - cell_len(cell)) + cell for cell in cells])
    return (_GAP.join(row).rstrip() for row in zip(*fitted, strict=True))


def _floor(cells: Sequence[str]) -> int:
    """The least width of a column among the numbers: a number is never cut, but words may be."""
    numbers = [cell for cell in cells if cell.lstrip("+-")[:1].isdigit()]
    return max(_width(numbers), min(_width(cells), _SHORTEST_NAME), 1)


def _width(column: Sequence[str]) -> int:
    return max(map(cell_len, column), default=0)


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)
