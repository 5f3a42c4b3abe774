"""A tab made of several views: one at a time on a narrow screen, and a few on a wide one."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Grid, Horizontal
from textual.widgets import Static

from tui_eval._core.result import CandidateResult, Result
from tui_eval._tui.explanation import Explanation
from tui_eval._tui.session import Session
from tui_eval._tui.tabs.base import Tab
from tui_eval._tui.text import paragraphs
from tui_eval._tui.widgets.lines import Lines
from tui_eval._tui.widgets.table import Table


class View(Container, can_focus=True):
    """One question, in a panel. A subclass's docstring is its `?` help."""

    TITLE: ClassVar[str]
    QUESTION: ClassVar[str]
    KEYS: ClassVar[str] = ""

    def __init__(self, session: Session) -> None:
        super().__init__(classes="panel")
        self.session, self.state = session, session.state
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

    def renew(self) -> None:
        """Called on view, once for each result."""

    def revisit(self) -> None:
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
        tables = (table.as_text() for table in self.query(Table) if not self.has_class("-waiting"))
        return "\n".join([str(self.note.content), *tables]).strip()

    def explain(self) -> list[Explanation]:
        return [Explanation(self.TITLE, inspect.getdoc(self) or "")]


class _Name(Static):
    def __init__(self, view: View) -> None:
        super().__init__(markup=False)
        self.view = view

    def on_click(self) -> None:
        self.query_ancestor(ViewsTab).turn_to(self.view)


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
        self._renewed: set[View] = set()

    def compose(self) -> ComposeResult:
        yield Horizontal(*map(_Name, self.views), classes="view-names")
        yield Grid(*self.views, classes="views")

    def redraw(self) -> None:
        for view in self.views:
            if view.result is not self.state.finished:
                view.result = self.state.finished
                self._renewed.discard(view)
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
        if offered := self._offered():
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

    def _offered(self) -> list[View]:
        return [view for view in self.views if view.applies()]

    def _arrange(self) -> None:
        offered, had_focus = self._offered(), self.has_focus_within
        if offered and self.current not in offered:
            self.current = offered[0]
        at_once = self.AT_ONCE_WHEN_WIDE if self.screen.has_class("-wide") else 1
        first = offered.index(self.current) // at_once * at_once if offered else 0
        shown = offered[first : first + at_once]
        for name in self.query(_Name):
            title, is_current = name.view.TITLE, name.view is self.current
            name.update(f"[{title}]" if is_current else f" {title} ")
            name.set_class(is_current, "-current")
            name.display, name.view.display = name.view in offered, name.view in shown
            name.view.set_class(len(shown) == 3 and name.view is shown[0], "-across")
        self.query_one(".views").set_class(len(shown) > 2, "-two-columns")
        for view in shown:
            if view not in self._renewed:
                self._renewed.add(view)
                view.renew()
            view.revisit()
        if had_focus:
            self.enter()
