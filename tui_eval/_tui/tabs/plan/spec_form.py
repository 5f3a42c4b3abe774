"""A form made from a component's declared options, which writes its spec."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar, TypeAlias

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.suggester import SuggestFromList
from textual.widgets import Static

from tui_eval._core.study.options import Option, spell
from tui_eval._core.support.text import without_exponents
from tui_eval._host.spec_syntax import Spec, expand_values, parse_spec
from tui_eval._tui.dialogs.dialog import Dialog, Field
from tui_eval._tui.dialogs.prompt import CheckedDialog, Prompt
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.jobs.inventory import ComponentInfo
from tui_eval._tui.state import State
from tui_eval._tui.text import plain

DescribeSpec: TypeAlias = Callable[[str], Awaitable[str]]
"""Says what a spec comes to, or raises `InputError`."""
_BASE = "base"
_MOST_COLUMNS = 8
_GRID_HINT = "To try several: 1,2,5 or 1..10, or 7 from 0.001 to 1000 as log(0.001,1000,7)"
_FREE_HINT = "A name and its options, as in: sklearn:sklearn.svm.SVC C=1,10"


def spec_dialog(
    component: ComponentInfo | None, spec: str, state: State, describe: DescribeSpec
) -> Dialog[str]:
    """A form, or one line of text where the options are not declared or not understood."""
    if component is not None and (given := _given_options(component, spec)) is not None:
        return SpecForm(component, given, state, describe)

    async def check(text: str) -> None:
        await describe(text)

    return Prompt("Model or method", spec, hint=_FREE_HINT, check=check)


def _given_options(component: ComponentInfo, spec: str) -> dict[str, str] | None:
    try:
        given = dict(parse_spec(spec).options)
    except ValueError:
        return None
    declared = {option.name for option in component.options} | {_BASE}
    is_known = all(key.partition(".")[0] in declared for key in given)
    return given if is_known and not component.name.endswith(":") else None


class _OptionRow(Vertical):
    def __init__(
        self, key: str, option: Option, text: str, default: str, columns: Sequence[str]
    ) -> None:
        """`columns` are those that it may name, which it lists and completes."""
        super().__init__()
        self._columns = columns
        self.key, self._option = key, option
        self.field, self._note = Field(text, default, name=key), Static(classes="note")
        if columns:
            self.field.suggester = SuggestFromList(columns, case_sensitive=False)

    def compose(self) -> ComposeResult:
        yield Horizontal(Static(plain(self.key), classes="key"), self.field)
        yield self._note

    def on_mount(self) -> None:
        self.validate()

    def validate(self) -> bool:
        option, text = self._option, self.field.value.replace(" ", "")
        try:
            for value in expand_values(text, whole=option.type is int) if text else ():
                option.convert(value)
        except ValueError as error:
            self._note.update(plain(f"✗ {error}", "red"))
            return False
        choices = ("true", "false") if option.type is bool else option.choices
        if self._columns:
            fitting = [name for name in self._columns if text.casefold() in name.casefold()]
            choices = (*fitting[:_MOST_COLUMNS], *["…"] * (len(fitting) > _MOST_COLUMNS))
        self._note.update(
            plain(option.help + (f" ({', '.join(choices)})" if choices else ""), "dim")
        )
        return True


class SpecForm(CheckedDialog):
    KEYS = "↑↓ move · enter accept · f1 help · esc cancel"
    AUTO_FOCUS = "Field"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "app.focus_previous", show=False, priority=True),
        Binding("down", "app.focus_next", show=False, priority=True),
        Binding("question_mark", "app.explain", show=False, priority=True),
    ]

    def __init__(
        self,
        component: ComponentInfo,
        given: dict[str, str],
        state: State,
        describe: DescribeSpec,
    ) -> None:
        super().__init__(component.name)
        self._component, self._given = component, given
        self._inventory, self._describe = state.inventory, describe
        self._columns = state.data.columns if state.data else ()
        self._own_rows = [self._row(option.name, option) for option in component.options]
        self._base_rows: list[_OptionRow] = []
        self._base: ComponentInfo | None = None
        if component.default_base is not None:
            self._own_rows.append(self._row(_BASE, _base_option(component.default_base)))
            self._follow_base()
        self._list = VerticalScroll(*self._own_rows, *self._base_rows, can_focus=False)

    @property
    def text(self) -> str:
        typed = {r.key: r.field.value.replace(" ", "") for r in (*self._own_rows, *self._base_rows)}
        # The order of the options is the order of the candidates, so it is kept.
        keys = dict.fromkeys((*self._given, *typed))
        return str(Spec(self._component.name, {key: typed[key] for key in keys if typed.get(key)}))

    def contents(self) -> ComposeResult:
        is_model = self._component.kind in ("family", "ensemble", "step")
        yield Static(plain(self._component.summary), classes="hint")
        yield self._list
        if is_model:
            yield Static(_GRID_HINT, classes="muted")
        yield self.status

    def on_mount(self) -> None:
        self.on_input_changed()

    async def find_problem(self, text: str, *, is_final: bool) -> str | None:
        old_rows = self._base_rows
        if self.is_active and self._component.default_base is not None and self._follow_base():
            self._list.remove_children(old_rows)
            self._list.mount_all(self._base_rows)
            text = self.text
        # Every row is validated, so that each fault shows beside its field.
        if sum(not row.validate() for row in (*self._own_rows, *self._base_rows)):
            return ""
        self.say(" · ".join(filter(None, (text, await self._describe(text)))), "green")
        return None

    def explain(self) -> list[Explanation]:
        return explain_components(self._component, self._base)

    def _row(self, key: str, option: Option, default: str | None = None) -> _OptionRow:
        suiting = (c for c in self._columns if option.column == "labels" or c.kind != "text")
        columns = ["_".join(c.name.split()) for c in suiting] if option.column else []
        text = self._given.get(key, "")
        default = default or without_exponents(spell(option.default))
        return _OptionRow(key, option, text, default, columns)

    def _follow_base(self) -> bool:
        """Makes rows for the options of the base that is named. Says whether it has changed."""
        usual = parse_spec(self._component.default_base or "")
        name = self._own_rows[-1].field.value.partition(",")[0].strip() or usual.name
        base = self._inventory.find(name, "family", "ensemble")
        if base is None or base is self._base:
            return False
        self._base, inherited = base, usual.options if base.name == usual.name else {}
        options = {option.name: option for option in base.options}
        if base.name.endswith(":"):
            named = (key.partition(".")[2] for key in self._given if "." in key)
            options = {name: _text_option(name, "", "An option of the base") for name in named}
        self._base_rows = [
            self._row(f"{_BASE}.{name}", option, inherited.get(name))
            for name, option in options.items()
        ]
        return True


def _base_option(default_base: str) -> Option:
    return _text_option(_BASE, parse_spec(default_base).name, "The kind of model that it combines")


def _text_option(name: str, default: str, help: str) -> Option:
    return Option(field=name, type=str, default=default, optional=False, choices=(), help=help)
