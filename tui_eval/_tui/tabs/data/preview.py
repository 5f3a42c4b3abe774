"""The file's first rows, scrolled sideways to the column under the cursor."""

from rich.cells import cell_len
from rich.text import Text
from textual.app import RenderResult
from textual.widget import Widget

from tui_eval._core.support.text import printable
from tui_eval._tui.state import State
from tui_eval._tui.text import fit

_WIDEST_CELL = 24
_GAP = 2


class Preview(Widget):
    def __init__(self, state: State) -> None:
        super().__init__(classes="panel")
        self.border_title = "First rows, as the file has them"
        self._state = state
        self._first = self._current = 0

    def follow(self, column: int) -> None:
        self._current = column
        self.refresh()

    def render(self) -> RenderResult:
        data = self._state.data
        if data is None:
            return ""
        rows = [tuple(column.name for column in data.columns), *data.preview][: self.size.height]

        def width(column: int) -> int:
            widest = max((cell_len(printable(row[column])) for row in rows), default=0)
            return min(widest, _WIDEST_CELL) + _GAP

        current = min(self._current, len(data.columns) - 1)
        first, room = current, self.size.width - width(current)
        while first > self._first and (room := room - width(first - 1)) >= 0:
            first -= 1
        self._first = first
        lines, room = [Text(" ") for _ in rows], self.size.width
        for column in range(first, len(data.columns)):
            cells = width(column)
            if (room := room - cells) < -1:
                break
            for place, (line, row) in enumerate(zip(lines, rows, strict=True)):
                style = ("bold " if place == 0 else "") + ("cyan" if column == current else "")
                line.append(fit(row[column], cells - _GAP), style.strip()).append(" " * _GAP)
        return Text("\n", no_wrap=True).join(lines)
