"""A study's options as a list, each edited in the dialog that suits it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from tui_eval._core.errors import InputError
from tui_eval._core.options import spell
from tui_eval._core.study import Study
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.dialogs.files import FilePicker
from tui_eval._tui.dialogs.prompt import Prompt
from tui_eval._tui.explanation import Explanation
from tui_eval._tui.session import Session
from tui_eval._tui.widgets.entries import Entries, Entry
from tui_eval._workflow.command_line import flag, join_names, split_names

_DEFAULT = "(default)"


class Settings(Entries):
    """Subclasses list their entries in `settings`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Change", key_display="enter"),
        Binding("delete,backspace", "reset", "Default", key_display="del"),
    ]
    CHECKS_AS_TYPED: ClassVar[bool] = True
    """Not where a check would read the whole file again."""

    def __init__(self, title: str, session: Session) -> None:
        super().__init__(title)
        self.session, self.state = session, session.state
        self.fields: list[str] = []

    def settings(self) -> dict[str, Entry]:
        """By field of the study."""
        raise NotImplementedError

    def redraw(self) -> None:
        entries = self.settings()
        self.fields = list(entries)
        self.show_entries(list(entries.values()))

    def put(self, field: str, value: object) -> None:
        self.session.edit(**{field: getattr(Study(), field) if value is None else value})

    def action_reset(self) -> None:
        if self.fields and self.fields[self.place] != "data":
            self.put(self.fields[self.place], None)

    def entry(self, field: str, default: str, about: str, act: Callable[[], object]) -> Entry:
        value, label = getattr(self.state.study, field), _label(field)
        is_default = value == getattr(Study(), field)
        return Entry(
            label,
            default if is_default else _as_typed(value),
            act,
            is_default,
            error=self.state.error_in(field),
            help=[Explanation(f"{label} · {flag(field)}" if field != "data" else label, about)],
        )

    def typed(self, field: str, default: str, about: str, kind: type = str) -> Entry:
        """`kind` is str, int, float, or tuple for a list with commas."""

        async def check(text: str) -> str | None:
            value = _parsed(text, kind)
            if value is None or not self.CHECKS_AS_TYPED:
                return None
            found = await self.session.try_out(**{field: value})
            return str(found) if isinstance(found, InputError) and found.field == field else None

        def ask() -> None:
            value = _as_typed(getattr(self.state.study, field))
            hint = f"{about}\nLeave it empty for: {default}."
            prompt = Prompt(_label(field), value, hint=hint, check=check)
            self.ask(prompt, lambda text: self.put(field, _parsed(text, kind)))

        return self.entry(field, default, about, ask)

    def chosen(self, field: str, default: str, about: str, options: Mapping[str, str]) -> Entry:
        def ask() -> None:
            choice = Choice(
                _label(field), {_DEFAULT: default, **options}, getattr(self.state.study, field)
            )
            self.ask(choice, lambda name: self.put(field, name if name in options else None))

        return self.entry(field, default, about, ask)

    def file(self, field: str, about: str) -> Entry:
        def ask() -> None:
            self.ask(FilePicker(_label(field)), lambda path: self.put(field, path))

        return self.entry(field, "none", about, ask)


def _label(field: str) -> str:
    return "File" if field == "data" else field.replace("_", " ").capitalize()


def _as_typed(value: Any) -> str:
    if isinstance(value, tuple):
        return join_names(value)
    return "" if value is None else spell(value)


def _parsed(text: str, kind: type) -> object:
    if not text:
        return None
    try:
        return split_names([text]) if kind is tuple else kind(text)
    except ValueError:
        raise InputError(f'"{text}" is not a {"whole " if kind is int else ""}number.') from None
