"""Every installed component of a kind, with a tick beside each spec that the study holds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tui_eval._core.errors import InputError
from tui_eval._core.study import OPTIONS
from tui_eval._core.text import counted
from tui_eval._tui.dialogs.dialog import Dialog
from tui_eval._tui.explanation import explain_components
from tui_eval._tui.jobs.inventory import ComponentInfo
from tui_eval._tui.session import Session
from tui_eval._tui.tabs.plan.spec_form import spec_dialog
from tui_eval._tui.widgets.entries import Entries, Entry


@dataclass(frozen=True)
class _Item:
    component: ComponentInfo | None
    """`None` for a spec that names nothing installed."""
    spec: str
    place: int | None
    """Among the study's specs, if it is ticked."""


class Checklist(Entries):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Tick"),
        Binding("o", "only", "Only", tooltip="Tick this one alone"),
        Binding("enter", "select", "Edit", key_display="enter"),
        Binding("a", "again", "Add it again, with other options", show=False),
        Binding("f", "first", "Put it first, so that it selects", show=False),
    ]

    def __init__(self, session: Session, field: str, classes: str = "panel") -> None:
        super().__init__(field.capitalize(), classes=classes)
        self._session, self._state, self._field = session, session.state, field
        self._items: list[_Item] = []
        self._unticked: dict[str, str] = {}

    @property
    def _specs(self) -> tuple[str, ...]:
        choices = self._state.choices
        return choices.chosen(self._state.study, self._field) if choices else ()

    def redraw(self) -> None:
        inventory, choices, kinds = (
            self._state.inventory,
            self._state.choices,
            OPTIONS[self._field].kinds,
        )
        if choices is None:
            return
        ticked = [_Item(inventory.find(s, *kinds), s, n) for n, s in enumerate(self._specs)]
        usual = [inventory.find(spec, *kinds) for spec in choices.defaults.get(self._field, ())]
        is_new = not self._items
        self._items = [item for item in ticked if item.component is None]
        for component in dict.fromkeys(filter(None, (*usual, *inventory.of_kind(*kinds)))):
            if own := [item for item in ticked if item.component is component]:
                self._items += own
            elif component.name not in choices.unsuitable:
                self._items.append(
                    _Item(component, self._unticked.get(component.name, component.name), None)
                )
        error = self._state.error_in(self._field)
        blamed = _blamed(ticked, error) if error else None
        # A ticked plugin may stand below the fold, where a list opened at the top would hide it.
        first = next((n for n, item in enumerate(self._items) if item.place is not None), 0)
        entries = [self._entry(item, error if item is blamed else None) for item in self._items]
        self.show_entries(entries, first if is_new else None)

    def action_tick(self) -> None:
        item = self._items[self.place]
        if item.spec.endswith(":") and item.place is None:
            self._edit(item)
        elif item.place is None:
            self._put(item, item.spec)
        elif len(self._specs) == 1 and self._field != "criteria":
            self.notify("One must stay ticked. Tick another first, or press o on it.")
        else:
            if item.component:
                self._unticked[item.component.name] = item.spec
            self._store(self._others(item))

    def action_only(self) -> None:
        item = self._items[self.place]
        self._store((item.spec,))

    def action_first(self) -> None:
        item = self._items[self.place]
        self._store((item.spec, *self._others(item)))

    def action_again(self) -> None:
        item = self._items[self.place]
        self._edit(_Item(item.component, item.spec, None))

    def _entry(self, item: _Item, error: str | None) -> Entry:
        choices, plan, is_ticked = self._state.choices, self._state.plan, item.place is not None
        assert choices is not None
        name, _, options = item.spec.strip().partition(" ")
        summary = item.component.summary if item.component else ""
        aside = ""
        if self._field == "models" and item.place is not None:
            options = options or choices.grids.get(name, "")
            if plan and len(plan.candidates) == len(self._specs):
                aside = f"{plan.candidates[item.place]:,}"
        elif item.place == 0 and len(self._specs) > 1 and self._field != "criteria":
            aside = "first"
        return Entry(
            f"[{'x' if is_ticked else ' '}] {name}",
            options if is_ticked and options else summary,
            lambda: self._edit(item),
            is_default=not (is_ticked and options),
            aside=aside,
            error=error,
            help=explain_components(item.component),
        )

    def _edit(self, item: _Item) -> None:
        component = item.component
        if component and not (
            component.options or component.default_base or component.name.endswith(":")
        ):
            self.action_tick()
            return

        async def describe(spec: str) -> str:
            found = await self._session.preview_edit(**{self._field: (spec,), "select_by": None})
            if isinstance(found, InputError):
                if found.field == self._field:
                    raise found
                return ""
            return counted(found.candidates[0], "candidate") if self._field == "models" else ""

        spec, choices = item.spec.strip(), self._state.choices
        if self._field == "models" and choices is not None:
            spec = f"{spec} {choices.grids.get(spec, '')}".strip()
        dialog = spec_dialog(component, spec, self._state.inventory, describe)
        self.ask(dialog, lambda spec: self._put(item, spec))

    def _others(self, item: _Item) -> tuple[str, ...]:
        return tuple(spec for place, spec in enumerate(self._specs) if place != item.place)

    def _put(self, item: _Item, spec: str) -> None:
        others = self._others(item)
        place = len(others) if item.place is None else item.place
        self._store((*others[:place], spec, *others[place:]))

    def _store(self, specs: tuple[str, ...]) -> None:
        select_by, kinds = self._state.study.select_by, OPTIONS[self._field].kinds
        selecting = self._state.inventory.find(select_by or "", *kinds)
        if selecting and all(self._state.inventory.find(s, *kinds) is not selecting for s in specs):
            select_by = None
        self._session.edit(**{self._field: specs, "select_by": select_by})
        self.redraw()


def _blamed(ticked: list[_Item], error: str) -> _Item | None:
    """The spec that a message quotes, or whose name it mentions."""
    quoted = (item for item in ticked if f'"{item.spec}"' in error)
    named = (item for item in ticked if item.spec.strip().partition(" ")[0] in error)
    return next(quoted, None) or next(named, None) or next(reversed(ticked), None)


class ChecklistDialog(Dialog[str]):
    KEYS = "space tick · o only · f first · enter options · ? help · esc done"

    def __init__(self, session: Session, field: str) -> None:
        super().__init__(field.capitalize())
        self._list, self._state = Checklist(session, field, classes=""), session.state

    def contents(self) -> ComposeResult:
        yield self._list

    def on_mount(self) -> None:
        self._state.subscribe(self._receive)
        self._receive("plan")

    def on_unmount(self) -> None:
        self._state.unsubscribe(self._receive)

    def _receive(self, topic: str) -> None:
        if topic == "plan":
            self._list.redraw()
            self._list.styles.height = self._list.count
