"""The Data tab."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from tui_eval._core.study.study import OPTIONS
from tui_eval._core.support.text import counted
from tui_eval._tui.explanation import with_places
from tui_eval._tui.session import Session
from tui_eval._tui.state import Topic
from tui_eval._tui.tabs.base import Tab
from tui_eval._tui.tabs.data.columns import ColumnList
from tui_eval._tui.tabs.data.preview import Preview
from tui_eval._tui.tabs.data.reading import ReadingSettings
from tui_eval._tui.tabs.data.start import Start
from tui_eval._tui.text import paragraphs, plain, shorten
from tui_eval._tui.widgets.sentences import Sentences

_ON_ERRORS = "Press enter on the setting marked ✗ to correct it."


class DataTab(Tab):
    """Was my file read correctly?

    Each column has a type and a role. The target is what to predict, and the features are what to
    predict it from. The last column is only proposed as the target. Identifiers and constants are
    left out, and say so. Every guess about the file can be overruled in the settings.

    A ! marks a column that needs a look: move to it to read why, and press f to mend it. Your file
    is never changed.

    When it looks right, press r to compare models that suit the table, or 2 to see the plan.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "fix", "Fix", tooltip="Mend what is said of this column")
    ]
    WATCHES = frozenset({"study", "data", "plan"})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._start, self._columns = Start(session), ColumnList(session)
        self._settings, self._preview = ReadingSettings("Settings", session), Preview(self.state)
        self._notes = Sentences(id="data-notes")
        panels = Horizontal(self._columns, self._settings)
        self._opened = Vertical(panels, self._preview, self._notes)
        self._at_fault: str | None = None
        self._can_fix = False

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
        at_fault = self.state.data.column_at_fault if self.state.data else None
        if at_fault and at_fault != self._at_fault:
            self._columns.move_to(at_fault)
        self._at_fault = at_fault
        self.on_lines_moved()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "fix" or self._can_fix

    def action_fix(self) -> None:
        if (remedy := self._columns.remedy(self._columns.cursor)) is None:
            return
        if remedy.asks:
            self._settings.edit(OPTIONS[remedy.asks])
        else:
            self.session.edit(**remedy.changes)

    def receive(self, topic: Topic) -> None:
        super().receive(topic)
        if topic == "data" and not self._columns.display:
            self.call_later(self._enter_if_shown)

    def enter(self) -> None:
        if self.state.study.data is None:
            self.screen.set_focus(self._start)
        elif self.state.data is None or (self.state.tab_at_fault == "data" and not self._at_fault):
            self.screen.set_focus(self._settings)
        else:
            self.screen.set_focus(self._columns)

    def on_lines_moved(self) -> None:
        self._preview.follow(self._columns.cursor)
        self._notes.show(self._what_to_know())
        remedy = self._columns.remedy(self._columns.cursor)
        if (can_fix := bool(remedy and remedy.action)) != self._can_fix:
            self._can_fix = can_fix
            self.refresh_bindings()

    def _enter_if_shown(self) -> None:
        if self.display:
            self.enter()

    def _what_to_know(self) -> Text:
        data = self.state.data
        if data is None:
            return Text("Reading…" if self.state.is_reading else "ctrl+o opens another file.")
        cursor, error = self._columns.cursor, self.state.error
        caution, remedy = self._columns.caution(cursor), self._columns.remedy(cursor)
        if remedy and remedy.is_fault:
            return plain(f"! {caution}", "yellow")
        about = plain(caution) if caution else plain(f"Read as: {'; '.join(data.reading)}.", "dim")
        if data.summary is None and self.state.tab_at_fault == "plan":
            return Text("\n").join([paragraphs(self.state.why_no_result(), "red"), about])
        if data.summary is None:
            places = with_places(str(error)).partition("\n\n")[2]
            return Text("\n").join([plain(f"{_ON_ERRORS} {places}"), about])
        target = shorten(data.summary.target, 20)
        advice = plain(
            f'Press r to predict "{target}", t to predict this column, or 2 for the plan.'
        )
        if self.state.study.score_only:
            advice = Text("Press space on each column of predictions, then r to score them.")
        room = self.app.size.width - 6
        lines = [shorten(f"! {notice.message}", room) + " (w)" for notice in data.warnings[:1]]
        if marked := [name for name, each in data.remedies.items() if each.is_fault]:
            needs = counted(len(marked), "column needs", "columns need")
            lines.append(f'! {needs} a look: move to "{shorten(marked[0], 20)}", marked !.')
        return Text("\n").join([advice, *(plain(line, "yellow") for line in lines), about])
