"""The base plot widget, which draws lines of text and repaints only those that changed."""

import textwrap
from typing import ClassVar, Generic, TypeVar

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_eval._core.support.text import printable
from tui_eval._tui.plots.canvas import Run

Subject = TypeVar("Subject")
_INKS = ("axis", "label", "band", "mark", "cursor", *(f"series-{place}" for place in range(4)))


class PlotBase(Widget, Generic[Subject]):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"plot--{ink}" for ink in _INKS}
    DEFAULT_CSS = """
    PlotBase {
        width: 1fr;
        height: 1fr;
        & > .plot--axis { color: $text-muted; }
        & > .plot--band { color: $primary 45%; }
        & > .plot--mark { color: $text-warning; text-style: bold; }
        & > .plot--cursor { text-style: reverse; }
        & > .plot--series-0 { color: $text-primary; }
        & > .plot--series-1 { color: $text-success; }
        & > .plot--series-2 { color: $text-error; }
        & > .plot--series-3 { color: $text-accent; }
    }
    """

    _subject: Subject | str = ""
    _lines: tuple[list[Run], ...] = ()
    _drawn_for: tuple[int, int] | None = None

    def draw(self, subject: Subject, width: int, height: int) -> list[list[Run]]:
        raise NotImplementedError

    def show(self, subject: Subject | str) -> None:
        """A sentence stands in for the picture, to say why there is none."""
        before = self._lines if self._drawn_for == self.size else None
        self._subject, self._drawn_for = subject, None
        if before is None:
            self.refresh()
            return
        for row, (old, new) in enumerate(zip(before, self._drawn(), strict=True)):
            if old != new:
                self.refresh(Region(0, row, self.size.width, 1))

    def render_line(self, y: int) -> Strip:
        lines = self._drawn()
        runs = lines[y] if y < len(lines) else []
        strip = Strip([Segment(text, self._style_of(ink)) for text, ink in runs])
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def _style_of(self, ink: str) -> Style:
        return self.get_component_rich_style(f"plot--{ink}") if ink else self.rich_style

    def _drawn(self) -> tuple[list[Run], ...]:
        width, height = self.size
        if self._drawn_for != self.size:
            if isinstance(self._subject, str):
                wrapped = textwrap.wrap(printable(self._subject), max(width, 1))
                lines = [[(line, "axis")] for line in wrapped]
            else:
                lines = self.draw(self._subject, width, height)
            self._lines = (*lines, *[[]] * height)[:height]
            self._drawn_for = self.size
        return self._lines
