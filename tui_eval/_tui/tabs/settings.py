"""A study's options as a list, each edited in the dialog that suits it."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from tui_eval._core.data.summaries import DataSummary
from tui_eval._core.study.options import spell
from tui_eval._core.study.study import OPTIONS
from tui_eval._core.study.study_option import Group, StudyOption
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.text import counted
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.dialogs.files import FilePicker
from tui_eval._tui.dialogs.prompt import Prompt
from tui_eval._tui.explanation import Explanation
from tui_eval._tui.session import Session
from tui_eval._tui.setting_names import label_of
from tui_eval._tui.widgets.entries import Entries, Entry
from tui_eval._workflow.command_line import join_names, split_names

_DEFAULT, _MORE = "(default)", "More…"
_FOR_TWO_CLASSES = ("positive", "cost", "threshold")


class Settings(Entries):
    """The usual settings under their headings, and then the rare ones, which are folded away.

    A setting that has been changed, or is at fault, is always on view.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Change", key_display="enter"),
        Binding("delete,backspace", "reset", "Default", key_display="del"),
    ]
    USUAL: ClassVar[Mapping[str, tuple[str, ...]]]
    """Fields of the study, by heading. The heading may be empty."""

    def __init__(self, title: str, session: Session) -> None:
        super().__init__(title)
        self.session, self.state = session, session.state
        self.fields: list[str] = []
        """What each entry is about: a field of the study, or else a heading."""
        self._is_unfolded = False

    def holds(self, option: StudyOption) -> bool:
        raise NotImplementedError

    def applies(self, option: StudyOption) -> bool:
        """Whether it could make a difference to this study."""
        if option.name in _FOR_TWO_CLASSES and (summary := self.summary):
            return summary.positive is not None
        return not self.state.study.score_only or option.is_taken_by("score")

    def needs_showing(self, option: StudyOption) -> bool:
        is_set = getattr(self.state.study, option.name) != option.default
        return is_set or self.state.error_in(option.name) is not None

    @property
    def summary(self) -> DataSummary | None:
        return self.state.data.summary if self.state.data else None

    def settings(self) -> dict[str, Entry]:
        own = (option for option in OPTIONS.values() if self.holds(option))
        left = {o.name: o for o in own if self.applies(o) or self.needs_showing(o)}
        entries: dict[str, Entry] = {}
        for heading, fields in self.USUAL.items():
            usual = {field: self.entry(left.pop(field)) for field in fields if field in left}
            entries |= ({heading: Entry(heading)} if heading and usual else {}) | usual
        entries |= {f: self.entry(left.pop(f)) for f, o in [*left.items()] if self.needs_showing(o)}
        if left:
            state = "hide them" if self._is_unfolded else counted(len(left), "setting")
            help = [Explanation(_MORE, "Enter shows or hides the settings that few studies need.")]
            entries[_MORE] = Entry(_MORE, state, self._fold, is_default=True, help=help)
        return entries | {f: self.entry(o) for f, o in left.items() if self._is_unfolded}

    def redraw(self) -> None:
        current = self.fields[self.place] if self.fields else None
        entries = self.settings()
        self.fields = list(entries)
        place = self.fields.index(current) if current in entries and current else None
        self.show_entries(list(entries.values()), place)

    def put(self, field: str, value: object) -> None:
        self.session.edit(**{field: OPTIONS[field].default if value is None else value})

    def _fold(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self.redraw()
        if self._is_unfolded:
            self.action_move(1)

    def action_reset(self) -> None:
        if self.fields and self.fields[self.place] in OPTIONS:
            self.put(self.fields[self.place], None)

    def entry(self, option: StudyOption) -> Entry:
        value = getattr(self.state.study, option.name)
        is_default = value == option.default
        return Entry(
            label_of(option),
            self.default_text(option) if is_default else _as_typed(value),
            lambda: self.edit(option),
            is_default,
            error=self.state.error_in(option.name),
            help=[Explanation(f"{label_of(option)} · {option.flag}", option.help)],
        )

    def default_text(self, option: StudyOption) -> str:
        """What holds where the option is not given."""
        return option.unset or ("no" if option.type is bool else "none")

    def choices(self, option: StudyOption) -> Mapping[str, str] | None:
        """The values to pick from, each with its description, or `None` for one that is typed."""
        data = self.state.data
        if option.repeats:
            return None
        if option.metavar == "COL":
            return {column.name: column.kind for column in data.columns} if data else {}
        if option.metavar == "CLASS":
            return dict.fromkeys(data.summary.classes if data and data.summary else (), "")
        return option.choices or None

    def edit(self, option: StudyOption) -> None:
        """Opens the dialog that suits the option."""
        field, label, default = option.name, label_of(option), self.default_text(option)
        value = getattr(self.state.study, field)
        if option.type is bool:
            self.put(field, not value)
        elif option.metavar == "FILE":
            FilePicker(label).open(lambda path: self.put(field, path))
        elif (choices := self.choices(option)) is not None:
            choice = Choice(label, {_DEFAULT: default, **choices}, value)
            choice.open(lambda name: self.put(field, name if name in choices else None))
        else:
            commas = " Separate several with commas." if option.repeats else ""
            hint = f"{option.help}{commas}\nLeave it empty for: {default}."
            prompt = Prompt(label, _as_typed(value), hint=hint, check=partial(self._check, option))
            prompt.open(lambda text: self.put(field, _parsed(text, option)))

    async def _check(self, option: StudyOption, text: str) -> str | None:
        value = _parsed(text, option)
        # To check one of these at each key would read the whole file again.
        if value is None or option.group in (Group.COLUMNS, Group.READING):
            return None
        found = await self.session.preview_edit(**{option.name: value})
        return str(found) if isinstance(found, InputError) and found.field == option.name else None


def _as_typed(value: Any) -> str:
    if isinstance(value, tuple):
        return join_names(map(spell, value))
    return "yes" if value is True else "" if value is None else spell(value)


def _parsed(text: str, option: StudyOption) -> object:
    if not text:
        return None
    try:
        return tuple(map(option.type, split_names([text]))) if option.repeats else option.type(text)
    except ValueError:
        whole = "whole " if option.type is int else ""
        raise InputError(f'"{text}" is not a {whole}number.') from None
