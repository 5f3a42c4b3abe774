"""A tab made of several views: one at a time on a narrow screen, and a few on a wide one."""

import inspect
from collections.abc import Sequence
from itertools import accumulate
from typing import ClassVar

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult, RenderResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Grid
from textual.widget import Widget
from textual.widgets import Static

from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._tui.explanation import Explanation
from tui_eval._tui.session import Session
from tui_eval._tui.tabs.base import Tab
from tui_eval._tui.text import paragraphs, shorten
from tui_eval._tui.widgets.lines import Lines
from tui_eval._tui.widgets.table import TableWidget


class View(Container, can_focus=True):
    """One question, in a panel. A subclass's docstring is its `?` help."""

    TITLE: ClassVar[str]
    QUESTION: ClassVar[str]
    KEYS: ClassVar[str] = ""

    def __init__(self, session: Session) -> None:
        super().__init__(classes="panel")
        self.session, self.state = session, session.state
        self.title = self.TITLE
        self.border_title, self.border_subtitle = self.QUESTION, self.KEYS
        self.note = Static(classes="note")
        self.result: Result | None = None

    @property
    def winner(self) -> CandidateResult:
        assert self.result is not None and self.result.winner is not None
        return self.result.winner

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def applies(self) -> bool:
        """Whether it has anything to do with `self.result`."""
        return True

    def show_result(self) -> None:
        """Fills the view. Called once for each result, when the view is first shown with it."""

    def redraw(self) -> None:
        """Called whenever the tab is redrawn with this on view."""

    def compose(self) -> ComposeResult:
        yield self.note
        yield from self.contents()

    def say(self, text: str, *, is_error: bool = False) -> None:
        self.note.update(paragraphs(f"✗ {text}" if is_error else text))
        self.note.set_class(is_error, "error")
        self.note.display = bool(text)

    def enter(self) -> None:
        """It holds the focus itself while its contents are hidden."""
        is_waiting = self.has_class("-waiting")
        self.screen.set_focus(self if is_waiting else next(iter(self.query(Lines)), self))

    def set_waiting(self, is_waiting: bool) -> None:
        """While it waits, only its note shows."""
        self.set_class(is_waiting, "-waiting")
        if self.has_focus_within:
            self.enter()

    def as_text(self) -> str:
        tables = (
            table.as_text() for table in self.query(TableWidget) if not self.has_class("-waiting")
        )
        return "\n".join([str(self.note.content), *tables]).strip()

    def explain(self) -> list[Explanation]:
        return [Explanation(self.title, inspect.getdoc(self) or "")]


class _Names(Widget):
    """The views' titles on one line, which scrolls to keep the current one in sight."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"names--current"}
    _titles: Sequence[str] = ()
    _first = _current = 0

    def show(self, titles: Sequence[str], current: int) -> None:
        self._titles, self._current = [shorten(title, 24) for title in titles], current
        self.refresh()

    def render(self) -> RenderResult:
        titles, room = self._titles, self.size.width - len("… +99 more")
        ends = [0, *accumulate(cell_len(title) + 2 for title in titles)]
        first = min(self._first, self._current)
        while first < self._current and ends[self._current + 1] - ends[first] > room:
            first += 1
        self._first = first = 0 if ends[-1] <= self.size.width else first
        room = self.size.width if ends[-1] <= self.size.width else room
        shown = [n for n in range(first, len(titles)) if ends[n + 1] - ends[first] <= room]
        line = Text("…", Style(meta={"view": first - 1})) if first else Text()
        current = self.get_component_rich_style("names--current")
        for place in shown:
            is_current, link = place == self._current, Style(meta={"view": place})
            line.append(
                f"[{titles[place]}]" if is_current else f" {titles[place]} ",
                current + link if is_current else link,
            )
        if shown and (more := len(titles) - shown[-1] - 1):
            line.append(f" +{more} more", Style(meta={"view": shown[-1] + 1}))
        return line

    def on_click(self, event: events.Click) -> None:
        if (place := event.style.meta.get("view")) is not None:
            self.query_ancestor(ViewsTab).action_turn(place - self._current)


class ViewsTab(Tab):
    VIEWS: ClassVar[Sequence[type[View]]]
    AT_ONCE_WHEN_WIDE: ClassVar[int]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", "Previous view", show=False, priority=True),
        Binding("right", "turn(1)", "View", key_display="←→", priority=True),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.views = [view(session) for view in self.VIEWS]
        self.current = self.views[0]
        self._up_to_date: set[View] = set()
        self._shown: list[View] = []
        self._names, self.grid = _Names(classes="view-names"), Grid(*self.views, classes="views")

    def compose(self) -> ComposeResult:
        yield from (self._names, self.grid)

    def redraw(self) -> None:
        for view in self.views:
            if view.result is not self.state.finished:
                view.result = self.state.finished
                self._up_to_date.discard(view)
        self._arrange()

    def enter(self) -> None:
        if self.current.display:
            self.current.enter()
        else:
            self.screen.set_focus(self)

    def turn_to(self, view: View) -> None:
        self.current = view
        self._arrange()
        self.enter()

    def action_turn(self, steps: int) -> None:
        if offered := self.offered():
            self.turn_to(offered[(offered.index(self.current) + steps) % len(offered)])

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        focused = self.screen.focused
        for view in self.views:
            if focused and view in focused.ancestors_with_self and view is not self.current:
                self.current = view
                self._arrange()

    def on_resize(self) -> None:
        if self.display:
            self.call_after_refresh(self._arrange)

    def offered(self) -> list[View]:
        return [view for view in self.views if view.applies()]

    def _arrange(self) -> None:
        offered, had_focus = self.offered(), self.has_focus_within
        if offered and self.current not in offered:
            self.current = offered[0]
        at_once = self.AT_ONCE_WHEN_WIDE if self.screen.has_class("-wide") else 1
        first = offered.index(self.current) // at_once * at_once if offered else 0
        shown = offered[first : first + at_once]
        self._names.show([v.title for v in offered], offered.index(self.current) if offered else 0)
        for view in self.views:
            view.display = view in shown
            view.set_class(len(shown) == 3 and view is shown[0], "-across")
        if shown != self._shown:
            self._shown = shown
            self.grid.sort_children(key=lambda view: shown.index(view) if view in shown else -1)
        self.grid.set_class(len(shown) > 2, "-two-columns")
        for view in shown:
            if view not in self._up_to_date:
                self._up_to_date.add(view)
                view.show_result()
            view.redraw()
        if had_focus:
            self.enter()
