"""A small table of texts that never scrolls sideways."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from tui_eval._core.support.text import printable
from tui_eval._tui.text import fit, shorten
from tui_eval._tui.widgets.lines import Lines

_GAP = "  "
_NARROWEST = 6
_NARROWEST_NAME = 12
_BAR_CELLS = 20


def column_widths(rows: Sequence[Sequence[str]], sides: str, room: int) -> list[int]:
    """The widths of the first columns, which fit. The first row holds the headings.

    Names give way first, and then the headings of numbers. A column of numbers that still has no
    room is left out, with those after it.
    """
    cells = [[cell_len(printable(cell)) for cell in column] for column in zip(*rows, strict=True)]
    widths = [min(max(column), room) for column in cells]
    names = [_NARROWEST_NAME if side == "<" else room for side in sides]
    numbers = [
        _NARROWEST_NAME if side == "<" else max([_NARROWEST, *column[1:]])
        for column, side in zip(cells, sides, strict=True)
    ]
    while len(widths) > 1 and _span(list(map(min, widths, numbers))) > room:
        widths.pop()
    for floors in (names, numbers):
        while _span(widths) > room and (wide := [n for n, w in enumerate(widths) if w > floors[n]]):
            widths[max(wide, key=widths.__getitem__)] -= 1
    return widths


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def aligned(cells: Sequence[str], widths: Sequence[int], sides: str) -> str:
    """`sides` has "<" or ">" for each column. Cells beyond the last width are left out."""
    return _GAP.join(
        fit(cell, width)
        if side == "<"
        else " " * (width - cell_len(text := shorten(cell, width))) + text
        for cell, width, side in zip(cells, widths, sides, strict=False)
    )


class TableWidget(Lines):
    HEADINGS = 1
    _rows: Sequence[Sequence[str]] = ((),)
    _sides = ""
    _widths: tuple[int, list[int]] | None = None
    """The cached widths of the columns, with the room that they were computed for."""

    def show_rows(self, header: Sequence[str], sides: str, rows: Sequence[Sequence[str]]) -> None:
        """With no rows, not even the header shows."""
        self._rows, self._sides, self._widths = [header, *rows], sides, None
        self.visible = bool(rows)
        self.show(len(rows))

    def as_text(self) -> str:
        return "\n".join("\t".join(printable(cell).strip() for cell in row) for row in self._rows)

    def draw(self, row: int, width: int) -> Text:
        if self._widths is None or self._widths[0] != width:
            self._widths = (width, column_widths(self._rows, self._sides, width))
        line = aligned(self._rows[row + 1], self._widths[1], self._sides)
        return Text.assemble((line, "bold" if row < 0 else ""))


def bar(share: float) -> str:
    return "■" * round(_BAR_CELLS * share) if share > 0 else ""
