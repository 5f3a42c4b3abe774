"""A result as plain text that fits a terminal."""

import textwrap
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from tui_eval._core.result import Result
from tui_eval._core.text import printable
from tui_eval._report import outline
from tui_eval._report.sentences import warning_sentence
from tui_eval._report.text_table import TextTable

WIDTH = 80
_MOST_ROWS = 20
_MOST_FOUND = 100
"""Rows of a diagnostic's table."""
_GAP = "  "
_SHORTEST_NAME = 26
_SHORTEST_HEADING = 4


def result_text(result: Result, width: int = WIDTH) -> str:
    def laid_out(part: outline.Part) -> str:
        return paragraph(part, width) if isinstance(part, str) else table_text(part, width)

    blocks = [
        "\n".join(map(laid_out, outline.about_data(result.data))),
        *map(laid_out, outline.about_candidates(result, _MOST_ROWS)),
        "\n".join(map(laid_out, outline.verdict(result))),
        *map(laid_out, outline.about_winner(result)),
        *(
            "\n".join(map(laid_out, each))
            for each in outline.about_diagnostics(result, _MOST_FOUND)
        ),
        "\n".join(laid_out(warning_sentence(warning)) for warning in result.warnings),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def paragraph(text: str, width: int = WIDTH) -> str:
    return textwrap.fill(printable(text), width, subsequent_indent="  ", break_on_hyphens=False)


def table_text(table: TextTable, width: int = WIDTH) -> str:
    """Shortens names and headings, and drops the last columns only if that is not enough."""
    grid = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = _column_widths(grid, table.names, width)
    lines = [
        _GAP.join(
            _fit(cell, size, is_name=place < table.names)
            for place, (cell, size) in enumerate(zip(row, widths, strict=False))
        ).rstrip()
        for row in grid
    ]
    dropped = ", ".join(table.header[len(widths) :])
    footnote = f"{table.footnote} {dropped and f'No room for: {dropped}.'}".strip()
    return "\n".join(
        filter(None, [paragraph(table.title, width), *lines, paragraph(footnote, width)])
    )


def _column_widths(grid: Sequence[Sequence[str]], names: int, width: int) -> list[int]:
    columns = [list(map(cell_len, column)) for column in zip(*grid, strict=True)]
    widths = [min(max(column), width) for column in columns]
    # Numbers are never cut, but the headings above them may be.
    floors = [
        min(widths[place], _SHORTEST_NAME)
        if place < names
        else max([*column[1:], min(column[0], _SHORTEST_HEADING)])
        for place, column in enumerate(columns)
    ]

    def excess(sizes: list[int]) -> int:
        return sum(sizes) + len(_GAP) * (len(sizes) - 1) - width

    while excess(floors) > 0 and len(floors) > names + 2:
        del floors[-1], widths[-1]
    if excess(floors) > 0:
        floors[:names] = [1] * names
    while excess(widths) > 0:
        shrinkable = [place for place, size in enumerate(widths) if size > floors[place]]
        if not shrinkable:
            break
        widths[max(shrinkable, key=widths.__getitem__)] -= 1
    return widths


def _fit(cell: str, size: int, *, is_name: bool) -> str:
    if cell_len(cell) > size:
        # Candidates of one grid differ at the end of their labels, so the middle goes.
        tail = set_cell_size(cell[::-1], (size - 1) // 2)[::-1] if is_name else ""
        cell = f"{set_cell_size(cell, size - 1 - cell_len(tail))}~{tail}"
    padding = " " * (size - cell_len(cell))
    return cell + padding if is_name else padding + cell
