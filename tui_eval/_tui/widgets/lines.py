"""A list with a cursor that draws only the rows on view, and repaints only those that change."""

from itertools import zip_longest
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

_GUTTER = 1
_STRIPS_KEPT = 256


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
    footings = 0
    """Lines that stay at the bottom, as the rows from `count` on."""

    class Moved(Message):
        """The cursor has moved."""

    class Selected(Message):
        """Enter was pressed on a row."""

    def __init__(self, title: str = "", *, classes: str = "panel") -> None:
        super().__init__(classes=classes)
        self.border_title = title
        self.cursor = self.count = 0
        self._painted: list[Strip] = []
        self._strips: LRUCache[object, Strip] = LRUCache(_STRIPS_KEPT)

    def draw(self, row: int, width: int) -> Text:
        raise NotImplementedError

    def can_rest_on(self, row: int) -> bool:
        return True

    @property
    def page(self) -> int:
        return max(self.size.height - self.HEADINGS - self.footings, 1)

    def show(self, count: int, cursor: int | None = None) -> None:
        before, top, self.count = self.cursor, self.scroll_offset.y, count
        self.virtual_size = Size(0, count + self.HEADINGS + self.footings)
        self.cursor = self._nearest(self.cursor if cursor is None else cursor, 1)
        if self.cursor != before:
            self._reveal()
        if self.scroll_offset.y == top:
            self._repaint()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._painted = self._frame()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._painted[y] if y < len(self._painted) else Strip.blank(self.size.width)

    def action_move(self, steps: int) -> None:
        self.show(self.count, self._nearest(self.cursor + steps, 1 if steps > 0 else -1))
        self.post_message(self.Moved())

    def action_page(self, direction: int) -> None:
        self.action_move(direction * self.page)

    def action_jump(self, direction: int) -> None:
        self.action_move(direction * self.count)

    def action_select(self) -> None:
        if self.count:
            self.post_message(self.Selected())

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        row = None if offset is None else self._row_at(offset.y, self.size.height)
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
        for y, (new, old) in enumerate(zip_longest(self._frame(), self._painted)):
            if new is not old:
                self.refresh(Region(0, y, self.size.width, 1))

    def _row_at(self, y: int, height: int) -> int | None:
        if y < self.HEADINGS:
            return -1
        row = y - self.HEADINGS + self.scroll_offset.y
        footing = y - min(height - self.footings, self.count + self.HEADINGS)
        if 0 <= footing < self.footings:
            return self.count + footing
        return row if row < self.count else None

    def _frame(self) -> list[Strip]:
        width, height = max(self.scrollable_content_region.width, 2), self.size.height
        usual = self.rich_style
        highlighted = usual + self.get_component_rich_style("lines--cursor")
        # Keys reach a list that cannot be focused through its dialog's text field.
        pointer = "▸" if self.has_focus or not self.can_focus else " "
        frame = []
        for y in range(height):
            row = self._row_at(y, height)
            text = Text() if row is None else self.draw(row, width - _GUTTER)
            gutter, style = (
                (pointer, highlighted) if row == self.cursor < self.count else (" ", usual)
            )
            frame.append(self._strip(gutter, text, style, width))
        return frame

    def _strip(self, gutter: str, text: Text, style: Style, width: int) -> Strip:
        """The same object for the same line, which spares Textual from filtering it again."""
        key = gutter, text.plain, text.style, tuple(text.spans), style, width
        if (strip := self._strips.get(key)) is None:
            segments = Strip(Text.assemble(gutter, text).render(self.app.console))
            strip = segments.adjust_cell_length(width, Style()).apply_style(style).simplify()
            self._strips[key] = strip
        return strip
