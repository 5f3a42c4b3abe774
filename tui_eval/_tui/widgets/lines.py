"""A list with a cursor that draws only the rows on view, and repaints only those that change."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.strip import Strip

_GUTTER = 1


class Lines(ScrollView, can_focus=True):
    """Subclasses define `draw`, and call `show` when their rows change."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"lines--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", "Previous row", show=False),
        Binding("down,j", "move(1)", "Next row", show=False),
        Binding("pageup", "page(-1)", "Previous page", show=False),
        Binding("pagedown", "page(1)", "Next page", show=False),
        Binding("home", "jump(-1)", "First row", show=False),
        Binding("end", "jump(1)", "Last row", show=False),
        Binding("left", "app.focus_previous", "Previous panel", show=False),
        Binding("right", "app.focus_next", "Next panel", show=False),
        Binding("enter", "select", show=False),
    ]
    HEADINGS: ClassVar[int] = 0
    """Lines that stay at the top. `draw` is asked for them as row -1."""
    FOOTINGS: ClassVar[int] = 0
    """Lines that stay at the bottom, as row `count`."""

    @dataclass
    class Moved(Message):
        lines: Lines

    @dataclass
    class Selected(Message):
        lines: Lines

    def __init__(self, title: str = "", *, id: str | None = None, classes: str = "panel") -> None:
        super().__init__(id=id, classes=classes)
        self.border_title = title
        self.cursor = self.count = 0
        self._painted: dict[int, Strip] = {}

    def draw(self, row: int, width: int) -> Text:
        raise NotImplementedError

    def can_rest_on(self, row: int) -> bool:
        return True

    @property
    def row_width(self) -> int:
        return max(self.scrollable_content_region.width - _GUTTER, 1)

    @property
    def page(self) -> int:
        return max(self.size.height - self.HEADINGS - self.FOOTINGS, 1)

    def show(self, count: int, cursor: int | None = None) -> None:
        before, self.count = self.cursor, count
        self.virtual_size = Size(0, count + self.HEADINGS + self.FOOTINGS)
        self.cursor = self._nearest(self.cursor if cursor is None else cursor, 1)
        if self.cursor != before:
            self._reveal()
        self._repaint()

    def ask(self, dialog: Screen[str | None], then: Callable[[str], object]) -> None:
        """Opens a dialog, and passes on its answer unless it is cancelled."""

        def hear(answer: str | None) -> None:
            if answer is not None:
                then(answer)

        self.app.push_screen(dialog, hear)

    def render_line(self, y: int) -> Strip:
        self._painted[y] = self._strip(y)
        return self._painted[y]

    def action_move(self, steps: int) -> None:
        self.show(self.count, self._nearest(self.cursor + steps, 1 if steps > 0 else -1))
        self.post_message(self.Moved(self))

    def action_page(self, direction: int) -> None:
        self.action_move(direction * self.page)

    def action_jump(self, direction: int) -> None:
        self.action_move(direction * self.count)

    def action_select(self) -> None:
        if self.count:
            self.post_message(self.Selected(self))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        row = None if offset is None else self._row_at(offset.y)
        if row is not None and 0 <= row < self.count and self.can_rest_on(row):
            self.action_move(row - self.cursor)
            if event.chain > 1:
                self.call_later(self.action_select)

    def on_resize(self) -> None:
        self._reveal()

    def _nearest(self, row: int, direction: int) -> int:
        row = max(min(row, self.count - 1), 0)
        forward, backward = range(row, self.count), range(min(row, self.count - 1), -1, -1)
        searches = (forward, backward) if direction > 0 else (backward, forward)
        return next((r for rows in searches for r in rows if self.can_rest_on(r)), 0)

    def _reveal(self) -> None:
        """Scrolls to the cursor, with the lines that belong to its row."""
        first = last = self.cursor
        while first > 0 and not self.can_rest_on(first - 1):
            first -= 1
        while last < self.count - 1 and not self.can_rest_on(last + 1):
            last += 1
        top = min(max(min(self.scroll_offset.y, first), last - self.page + 1), self.cursor)
        if self.size.height and top != self.scroll_offset.y:
            self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def _repaint(self) -> None:
        for y in range(self.size.height):
            if self._strip(y) != self._painted.get(y):
                self.refresh(Region(0, y, self.size.width, 1))

    def _row_at(self, y: int) -> int | None:
        if y < self.HEADINGS:
            return -1
        row = y - self.HEADINGS + self.scroll_offset.y
        if self.FOOTINGS and y == min(self.size.height - 1, self.count + self.HEADINGS):
            return self.count
        return row if row < self.count else None

    def _strip(self, y: int) -> Strip:
        row, width, style = self._row_at(y), self.row_width, self.rich_style
        if row is None:
            return Strip.blank(width + _GUTTER, style)
        is_cursor = row == self.cursor < self.count
        if is_cursor:
            style += self.get_component_rich_style("lines--cursor")
        line = Text.assemble("▸" if is_cursor and self._is_live else " ", self.draw(row, width))
        segments = Strip(line.render(self.app.console))
        return segments.adjust_cell_length(width + _GUTTER, Style()).apply_style(style).simplify()

    @property
    def _is_live(self) -> bool:
        """Keys reach it: directly, or through a dialog's text field."""
        return self.has_focus or not self.can_focus
