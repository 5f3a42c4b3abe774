"""Choosing one of a list, which narrows as one types."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tui_eval._core.support.text import printable
from tui_eval._tui.dialogs.dialog import Dialog, Field
from tui_eval._tui.explanation import Explanation
from tui_eval._tui.widgets.entries import Entries, Entry

MOST_ROWS = 16


class Choice(Dialog[str]):
    KEYS = "type to narrow · ↑↓ move · enter choose · esc cancel"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", f"move(-{MOST_ROWS})", show=False),
        Binding("pagedown", f"move({MOST_ROWS})", show=False),
        Binding("question_mark", "app.explain", show=False, priority=True),
    ]

    def __init__(
        self,
        title: str,
        options: Mapping[str, str],
        current: str | None = None,
        help: Callable[[str], list[Explanation]] = lambda option: [],
    ) -> None:
        """`options` maps each to its description."""
        super().__init__(title)
        self._options, self._current, self._help = options, current, help
        self.field = Field()
        self.entries = Entries(classes="")
        self.entries.can_focus = False
        self.entries.styles.height = min(len(options), MOST_ROWS) or 1

    def contents(self) -> ComposeResult:
        yield self.field
        yield self.entries

    def matches(self, typed: str) -> Mapping[str, str]:
        typed = typed.strip().casefold()
        found = [name for name in self._options if typed in printable(name).casefold()]
        found.sort(key=lambda name: (name.casefold() != typed, name.casefold().find(typed) > 0))
        described = (name for name, about in self._options.items() if typed in about.casefold())
        return {name: self._options[name] for name in (*found, *described)}

    def choose(self, option: str) -> None:
        self.answer(option)

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        found = self.matches(self.field.value)
        entries = [
            Entry(name, about, partial(self.choose, name), is_default=True, help=self._help(name))
            for name, about in found.items()
        ]
        is_untouched = not self.field.value and self._current in found
        place = list(found).index(self._current or "") if is_untouched else 0
        self.entries.show_entries(entries or [Entry("Nothing matches.")], place)

    def on_input_submitted(self) -> None:
        self.entries.action_select()

    def action_move(self, steps: int) -> None:
        self.entries.action_move(steps)

    def explain(self) -> list[Explanation]:
        return self.entries.explain()
