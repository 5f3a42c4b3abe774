"""A page to read: help, warnings, or a candidate's details."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from tui_eval._tui.dialogs.dialog import Dialog
from tui_eval._tui.explanation import Explanation, typeset


class TextPage(Dialog[None]):
    KEYS = "↑↓ scroll · c copy · esc close"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,f1,q,w,enter", "close", show=False),
        Binding("c", "copy", show=False),
    ]

    def __init__(self, title: str, sections: Sequence[Explanation]) -> None:
        super().__init__(title)
        self._page: Text = typeset(sections)

    def contents(self) -> ComposeResult:
        yield VerticalScroll(Static(self._page))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._page.plain)
        self.notify("Copied.")
