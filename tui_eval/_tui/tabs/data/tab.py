"""The Data tab."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tui_eval._tui.session import Session
from tui_eval._tui.state import Topic
from tui_eval._tui.tabs.base import Tab
from tui_eval._tui.tabs.data.columns import ColumnList
from tui_eval._tui.tabs.data.preview import Preview
from tui_eval._tui.tabs.data.reading import ReadingSettings
from tui_eval._tui.tabs.data.start import Start
from tui_eval._tui.text import plain, shorten
from tui_eval._tui.widgets.sentences import Sentences

_ON_ERRORS = "Press enter on the setting marked ✗. Each --flag is a setting of that name."


class DataTab(Tab):
    """Was my file read correctly?

    Each column has a type and a role. The target is what to predict; the last column is only a
    proposal. Identifiers and constants are left out, and say so. Every guess about the file can
    be overruled in the settings.

    A ! marks a column with a stray word or an outlier: move to it to read which.

    When it looks right, press r to compare models that suit the table, or 2 to choose your own.
    """

    WATCHES = frozenset({"study", "data", "plan"})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._start, self._columns = Start(session), ColumnList(session)
        self._settings, self._preview = ReadingSettings("Settings", session), Preview(self.state)
        self._notes = Sentences(id="data-notes")
        panels = Horizontal(self._columns, self._settings)
        self._opened = Vertical(panels, self._preview, self._notes)

    def compose(self) -> ComposeResult:
        yield from (self._start, self._opened)

    def redraw(self) -> None:
        is_open = self.state.study.data is not None
        self._start.display, self._opened.display = not is_open, is_open
        if not is_open:
            self._start.redraw()
            return
        self._columns.display = self._preview.display = self.state.data is not None
        self._settings.set_class(self.state.data is None, "alone")
        self._columns.redraw()
        self._settings.redraw()
        self._preview.follow(self._columns.cursor)
        self._notes.show(self._what_to_know())

    def receive(self, topic: Topic) -> None:
        super().receive(topic)
        if topic == "data" and not self._columns.display:
            self.call_later(self._enter_if_shown)

    def enter(self) -> None:
        if self.state.study.data is None:
            self.screen.set_focus(self._start)
        elif self.state.data is None or self.state.tab_at_fault == "data":
            self.screen.set_focus(self._settings)
        else:
            self.screen.set_focus(self._columns)

    def on_lines_moved(self) -> None:
        self._preview.follow(self._columns.cursor)
        self._notes.show(self._what_to_know())

    def _enter_if_shown(self) -> None:
        if self.display:
            self.enter()

    def _what_to_know(self) -> Text:
        data = self.state.data
        if data is None:
            return Text("Reading…" if self.state.is_reading else "ctrl+o opens another file.")
        if problem := self._columns.caution(self._columns.cursor):
            return plain(f"! {problem}", "yellow")
        lines = [plain(f"Read as: {'; '.join(data.reading)}.", "dim")]
        if data.summary is None:
            return Text("\n").join([Text(_ON_ERRORS), *lines])
        target = shorten(data.summary.target, 20)
        advice = plain(f'Press r to predict "{target}", t on another column, or 2 for the plan.')
        if self.state.study.score_only:
            advice = Text("Press space on each column of predictions, then r to score them.")
        warnings = [
            plain(shorten(f"! {notice.message}", self.app.size.width - 6) + " (w)", "yellow")
            for notice in data.warnings[:1]
        ]
        return Text("\n").join([advice, *warnings, *lines])
