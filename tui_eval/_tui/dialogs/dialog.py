"""The base dialog (a titled box with a line of keys), and a text field that does not blink."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from tui_eval._core.support.text import printable
from tui_eval._tui.text import plain

_T = TypeVar("_T")


class Dialog(ModalScreen[_T | None]):
    """Escape dismisses it with `None`."""

    KEYS: ClassVar[str] = "enter accept · esc cancel"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", show=False),
        Binding("question_mark,f1", "app.explain", show=False),
    ]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading = title

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        box = Vertical(*self.contents(), classes="box")
        box.border_title, box.border_subtitle = plain(self._heading), self.KEYS
        yield box

    def open(self, then: Callable[[_T], object]) -> None:
        """Shows it, and passes on its answer unless it is cancelled."""

        def receive(answer: _T | None) -> None:
            if answer is not None:
                then(answer)

        self.app.push_screen(self, receive)

    def answer(self, value: _T | None) -> None:
        # Keys that were typed ahead can arrive after it has closed.
        if self.is_active:
            self.dismiss(value)

    def action_close(self) -> None:
        self.answer(None)


class Field(Input):
    def __init__(self, value: str = "", placeholder: str = "", *, name: str | None = None) -> None:
        super().__init__(printable(value), printable(placeholder), name=name, compact=True)
        # A blinking cursor would keep an idle app writing to the terminal.
        self.cursor_blink = False

    def replace(self, text: str, start: int, end: int) -> None:
        """All that is typed or pasted passes through here."""
        super().replace(printable(text.replace("\t", " ")), start, end)
