"""Every installed component of a kind, with a tick beside each spec that the study holds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tui_eval._core.study.study import OPTIONS
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.text import counted, without_exponents
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.dialogs.dialog import Dialog
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.jobs.inventory import ComponentInfo, split_steps
from tui_eval._tui.session import Session
from tui_eval._tui.setting_names import label_of
from tui_eval._tui.tabs.plan.spec_form import spec_dialog
from tui_eval._tui.text import set_titles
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
        Binding("slash", "search", "Find", tooltip="Find one by its name or by what it does"),
        Binding("a", "again", "Add it again, with other options", show=False),
        Binding("f", "first", "Put it first, so that it picks the winner", show=False),
        Binding("delete,backspace", "reset", "Back to the automatic choice", show=False),
    ]

    def __init__(self, session: Session, field: str, classes: str = "panel") -> None:
        super().__init__(label_of(OPTIONS[field]), classes=classes)
        self._session, self._state, self._field = session, session.state, field
        self._items: list[_Item] = []
        self._unticked: dict[str, str] = {}

    @property
    def _specs(self) -> tuple[str, ...]:
        return self._state.chosen(self._field)

    @property
    def _has_defaults(self) -> bool:
        return bool(self._state.choices and self._state.choices.defaults.get(self._field))

    def redraw(self) -> None:
        inventory, choices = self._state.inventory, self._state.choices
        kinds = OPTIONS[self._field].kinds
        if choices is None:
            return
        ticked = [_Item(inventory.find(s, *kinds), s, n) for n, s in enumerate(self._specs)]
        usual = [inventory.find(spec, *kinds) for spec in choices.defaults.get(self._field, ())]
        current = self._items[self.place] if self._items else None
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
        entries = [self._entry(item, error if item is blamed else None) for item in self._items]
        self.show_entries(entries, self._place_of(current))

    def _place_of(self, wanted: _Item | None) -> int | None:
        """The row of that item, or else of its component. Rows above it may have come or gone."""
        items = list(enumerate(self._items))
        if wanted is None:
            # A ticked plugin may stand below the fold, where a list opened at the top hides it.
            return next((n for n, item in items if item.place is not None), 0)
        kin = [(n, item) for n, item in items if item.component == wanted.component]
        same = (n for n, item in kin if item.spec == wanted.spec)
        return next(same, min((n for n, _ in kin), key=lambda n: abs(n - self.place), default=None))

    def action_tick(self) -> None:
        item = self._items[self.place]
        if item.spec.endswith(":") and item.place is None:
            self._edit(item)
        elif item.place is None:
            self._put(item, item.spec)
        elif len(self._specs) == 1 and self._has_defaults:
            self.notify("One must stay ticked. Tick another first, or press o on it.")
        else:
            if item.component:
                self._unticked[item.component.name] = item.spec
            self._store(self._others(item))

    def action_only(self) -> None:
        item = self._items[self.place]
        self._store((item.spec,), afresh=True)

    def action_first(self) -> None:
        item = self._items[self.place]
        self._store((item.spec, *self._others(item)))

    def action_reset(self) -> None:
        self._store((), afresh=True)

    def action_again(self) -> None:
        item = self._items[self.place]
        self._edit(_Item(item.component, item.spec, None))

    def action_search(self) -> None:
        def move_to(name: str) -> None:
            own = (item for item in self._items if item.component and item.component.name == name)
            self.show_entries(self._entries, self._place_of(next(own)))
            self.post_message(self.Moved())

        listed = (item.component for item in self._items if item.component)
        Choice("Find", {each.name: each.summary for each in listed}).open(move_to)

    def _telling_words(self, item: _Item) -> str:
        """The options and steps of a ticked model, less those that its ticked kin all share."""
        assert self._state.choices is not None
        kin = [each for each in self._items if each.component is item.component]
        steps, last = split_steps(item.spec)
        name, _, options = last.partition(" ")
        words = [*(options or self._state.choices.grids.get(name, "")).split()]
        words = [*(f"+{step.partition(' ')[0]}" for step in steps), *words]
        if len(kin) > 1:
            shared = set.intersection(*(set(each.spec.split()) for each in kin))
            return " ".join(word for word in words if word.removeprefix("+") not in shared)
        # Steps and grids that were chosen automatically are for `enter` and the help to show.
        return " ".join(words) if self._state.study.models else ""

    def _entry(self, item: _Item, error: str | None) -> Entry:
        plan, is_ticked = self._state.plan, item.place is not None
        steps, last = split_steps(item.spec)
        name, _, options = last.partition(" ")
        summary = item.component.summary if item.component else ""
        spec, aside, find = without_exponents(item.spec), "", self._state.inventory.find
        if self._field == "models" and item.place is not None:
            options = without_exponents(self._telling_words(item))
            if plan and len(plan.candidates) == len(self._specs):
                aside = f"×{plan.candidates[item.place]:,}"
        elif item.place == 0 and len(self._specs) > 1 and self._has_defaults:
            aside = "picks the winner"
        return Entry(
            f"[{'x' if is_ticked else ' '}] {name}",
            options if is_ticked and options else summary,
            lambda: self._edit(item),
            is_default=not (is_ticked and options),
            aside=aside,
            error=error,
            help=[
                *([Explanation("In full", spec)] if is_ticked and spec != name else []),
                *explain_components(item.component, *(find(step, "step") for step in steps)),
            ],
        )

    def _edit(self, item: _Item) -> None:
        component = item.component
        if component and not (
            component.options or component.default_base or component.name.endswith(":")
        ):
            self.action_tick()
            return

        (steps, spec), choices = split_steps(item.spec), self._state.choices
        if self._field == "models" and choices is not None:
            spec = f"{spec} {choices.grids.get(spec, '')}".strip()
        self._edit_part(item, component, spec, lambda part: " | ".join([*steps, part]))

    def _edit_part(
        self, item: _Item, component: ComponentInfo | None, part: str, whole: Callable[[str], str]
    ) -> None:
        """Opens the form of one part of the item's spec."""

        async def describe(part: str) -> str:
            # A blend cannot be planned without others.
            others = self._others(item) if component and component.kind == "combiner" else ()
            changes = self._changes((whole(part), *others), afresh=False)
            found = await self._session.preview_edit(**changes, select_by=None)
            if isinstance(found, InputError):
                if found.field == self._field:
                    raise found
                return ""
            return (
                counted(found.candidates[0], "model") + " to try" if self._field == "models" else ""
            )

        dialog = spec_dialog(component, without_exponents(part), self._state, describe)
        dialog.open(lambda part: self._put_edited(item, whole(part)))

    def _put_edited(self, item: _Item, spec: str) -> None:
        self._put(item, spec)

    def _others(self, item: _Item) -> tuple[str, ...]:
        return tuple(spec for place, spec in enumerate(self._specs) if place != item.place)

    def _put(self, item: _Item, spec: str) -> None:
        others = self._others(item)
        place = len(others) if item.place is None else item.place
        self._store((*others[:place], spec, *others[place:]))

    def _store(self, specs: tuple[str, ...], *, afresh: bool = False) -> None:
        select_by, kinds = self._state.study.select_by, OPTIONS[self._field].kinds
        selecting = self._state.inventory.find(select_by or "", *kinds)
        if selecting and all(self._state.inventory.find(s, *kinds) is not selecting for s in specs):
            select_by = None
        self._session.edit(**self._changes(specs, afresh=afresh), select_by=select_by)
        self.redraw()

    def _changes(self, specs: tuple[str, ...], *, afresh: bool) -> dict[str, Any]:
        """The changes to the study that these specs make.

        `afresh` says that they replace the list.
        """
        return {self._field: specs}


class ModelChecklist(Checklist):
    LABEL_SHARE = 0.42
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "steps", "Steps", tooltip="Add or remove a step before this model"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session, "models")
        self._inherited_search: str | None = None
        """The search of the automatic choice, where the study has it only by taking that over."""

    def redraw(self) -> None:
        super().redraw()
        if self._state.study.models:
            set_titles(self, "Models", "del: back to automatic")
        else:
            set_titles(self, "Models, chosen for this table", "×: how many settings to try")

    def action_move(self, steps: int) -> None:
        """Moves the cursor. From the top row it goes on to the question above."""
        if steps == -1 and self.cursor == 0:
            self.screen.focus_previous()
        else:
            super().action_move(steps)

    def _put_edited(self, item: _Item, spec: str) -> None:
        """Whoever types a grid wants to see all of it, which a race would not score."""
        self._put(item, spec)
        if self._state.study.search == self._inherited_search:
            self._session.edit(search=None)

    def _changes(self, specs: tuple[str, ...], *, afresh: bool) -> dict[str, Any]:
        study, plan = self._state.study, self._state.plan
        changes: dict[str, Any] = {"models": specs, "rounds": ()}
        if specs:
            changes |= {"effort": None, "time_limit": None}
        if plan and not study.models and not afresh:
            # A study with named models has other defaults. Ticking one model should not switch to
            # those, so the present ones are spelt out.
            changes |= {
                key: getattr(plan.study, key) for key in ("evaluators", "metrics", "search")
            }
            self._inherited_search = None if study.search else plan.study.search
        return changes

    def action_steps(self) -> None:
        item, inventory = self._items[self.place], self._state.inventory
        steps, model = split_steps(item.spec)
        present = {inventory.find(step, "step"): step for step in steps}

        def toggle(name: str) -> None:
            step = inventory.find(name, "step")
            others = [each for each in steps if each != present.get(step)]
            if step in present:
                self._put(item, " | ".join([*others, model]))
            elif step and (step.options or name.endswith(":")):
                self._edit_part(item, step, name, lambda part: " | ".join([*steps, part, model]))
            else:
                self._put(item, " | ".join([*steps, name, model]))

        def explain(name: str) -> list[Explanation]:
            return explain_components(inventory.find(name, "step"))

        options = {
            step.name: f"remove: {present[step]}" if step in present else step.summary
            for step in inventory.of_kind("step")
        }
        Choice(f"Step before {model.partition(' ')[0]}", options, help=explain).open(toggle)


def _blamed(ticked: list[_Item], error: str) -> _Item | None:
    """The spec that a message quotes, or whose name it mentions."""
    quoted = (item for item in ticked if f'"{item.spec}"' in error)
    named = (item for item in ticked if split_steps(item.spec)[1].partition(" ")[0] in error)
    return next(quoted, None) or next(named, None) or next(reversed(ticked), None)


class ChecklistDialog(Dialog[str]):
    KEYS = "space tick · o only · f first · enter options · / find · ? help · esc done"

    def __init__(self, session: Session, field: str) -> None:
        super().__init__(label_of(OPTIONS[field]))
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
