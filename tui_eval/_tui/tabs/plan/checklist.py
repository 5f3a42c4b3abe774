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
from tui_eval._tui.explanation import explain_offers
from tui_eval._tui.jobs.inventory import Offer
from tui_eval._tui.session import Session
from tui_eval._tui.tabs.plan.spec_form import spec_dialog
from tui_eval._tui.widgets.entries import Entries, Entry


@dataclass(frozen=True)
class _Item:
    offer: Offer | None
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
        menu = self._state.menu
        return menu.chosen(self._state.study, self._field) if menu else ()

    def redraw(self) -> None:
        inventory, menu, kinds = self._state.inventory, self._state.menu, OPTIONS[self._field].kinds
        if menu is None:
            return
        ticked = [_Item(inventory.find(s, *kinds), s, n) for n, s in enumerate(self._specs)]
        usual = [inventory.find(spec, *kinds) for spec in menu.defaults.get(self._field, ())]
        is_new = not self._items
        self._items = [item for item in ticked if item.offer is None]
        for offer in dict.fromkeys(filter(None, (*usual, *inventory.of_kind(*kinds)))):
            if own := [item for item in ticked if item.offer is offer]:
                self._items += own
            elif offer.name not in menu.unsuitable:
                self._items.append(_Item(offer, self._unticked.get(offer.name, offer.name), None))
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
            if item.offer:
                self._unticked[item.offer.name] = item.spec
            self._store(self._others(item))

    def action_only(self) -> None:
        item = self._items[self.place]
        self._store((item.spec,))

    def action_first(self) -> None:
        item = self._items[self.place]
        self._store((item.spec, *self._others(item)))

    def action_again(self) -> None:
        item = self._items[self.place]
        self._edit(_Item(item.offer, item.spec, None))

    def _entry(self, item: _Item, error: str | None) -> Entry:
        menu, outline, is_ticked = self._state.menu, self._state.outline, item.place is not None
        assert menu is not None
        name, _, options = item.spec.strip().partition(" ")
        summary = item.offer.summary if item.offer else ""
        aside = ""
        if self._field == "models" and item.place is not None:
            options = options or menu.grids.get(name, "")
            if outline and len(outline.candidates) == len(self._specs):
                aside = f"{outline.candidates[item.place]:,}"
        elif item.place == 0 and len(self._specs) > 1 and self._field != "criteria":
            aside = "first"
        return Entry(
            f"[{'x' if is_ticked else ' '}] {name}",
            options if is_ticked and options else summary,
            lambda: self._edit(item),
            is_default=not (is_ticked and options),
            aside=aside,
            error=error,
            help=explain_offers(item.offer),
        )

    def _edit(self, item: _Item) -> None:
        offer = item.offer
        if offer and not (offer.options or offer.default_base or offer.name.endswith(":")):
            self.action_tick()
            return

        async def appraise(spec: str) -> str:
            found = await self._session.try_out(**{self._field: (spec,), "select_by": None})
            if isinstance(found, InputError):
                if found.field == self._field:
                    raise found
                return ""
            return counted(found.candidates[0], "candidate") if self._field == "models" else ""

        spec, menu = item.spec.strip(), self._state.menu
        if self._field == "models" and menu is not None:
            spec = f"{spec} {menu.grids.get(spec, '')}".strip()
        dialog = spec_dialog(offer, spec, self._state.inventory, appraise)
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
        self._state.subscribe(self._hear)
        self._hear("plan")

    def on_unmount(self) -> None:
        self._state.unsubscribe(self._hear)

    def _hear(self, topic: str) -> None:
        if topic == "plan":
            self._list.redraw()
            self._list.styles.height = self._list.count
