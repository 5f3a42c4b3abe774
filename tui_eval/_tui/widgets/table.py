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
    """The widest columns give way until all fit, or none can. Names go first, then numbers."""
    widths = [
        min(max(cell_len(printable(cell)) for cell in column), room)
        for column in zip(*rows, strict=True)
    ]
    room -= len(_GAP) * (len(widths) - 1)
    names = [place for place, side in enumerate(sides) if side == "<"]
    for places, narrowest in ((names, _NARROWEST_NAME), (range(len(widths)), _NARROWEST)):
        while sum(widths) > room and any(widths[place] > narrowest for place in places):
            widths[max(places, key=widths.__getitem__)] -= 1
    return widths


def aligned(cells: Sequence[str], widths: Sequence[int], sides: str) -> str:
    """`sides` has "<" or ">" for each column."""
    return _GAP.join(
        fit(cell, width)
        if side == "<"
        else " " * (width - cell_len(text := shorten(cell, width))) + text
        for cell, width, side in zip(cells, widths, sides, strict=True)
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
