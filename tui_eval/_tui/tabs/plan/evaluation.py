"""The Plan tab's settings: every study option but those of the data and `--model`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType

from tui_eval._core.study.study_option import Group, StudyOption
from tui_eval._core.support.errors import InputError
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.explanation import Explanation, explain_components, label_of
from tui_eval._tui.tabs.plan.checklist import ChecklistDialog
from tui_eval._tui.tabs.plan.spec_form import spec_dialog
from tui_eval._tui.tabs.settings import Settings
from tui_eval._tui.widgets.entries import Entry

_EFFORT = ("effort", "time_limit", "search")
_FOR_TWO_CLASSES = ("cost", "threshold")
_MOST_USED = ("evaluators", "metrics", *_FOR_TWO_CLASSES, "diagnostics", "test")


class PlanSettings(Settings):
    """Settings that may name components, and whose defaults the plan resolves."""

    def entry(self, option: StudyOption) -> Entry:
        entry = super().entry(option)
        if not option.kinds:
            return entry
        specs = self._specs(option)
        components = (self.state.inventory.find(spec, *option.kinds) for spec in specs)
        help = [*entry.help, *explain_components(*components)]
        return replace(entry, value=", ".join(specs) or entry.value, help=help)

    def default_text(self, option: StudyOption) -> str:
        plan = self.state.plan
        if plan and option.name in plan.settled and not getattr(self.state.study, option.name):
            return plan.settled[option.name]
        is_one_component = option.kinds and not option.repeats
        return "automatic" if is_one_component else super().default_text(option)

    def choices(self, option: StudyOption) -> Mapping[str, str] | None:
        if option.name == "select_by":
            return dict.fromkeys(self.state.plan.methods if self.state.plan else (), "")
        return super().choices(option)

    def edit(self, option: StudyOption) -> None:
        if not option.kinds:
            super().edit(option)
        elif option.repeats:
            self.app.push_screen(ChecklistDialog(self.session, option.name))
        else:
            self._choose_component(option)

    def _specs(self, option: StudyOption) -> tuple[str, ...]:
        if option.repeats:
            return self.state.chosen(option.name)
        return (getattr(self.state.study, option.name) or self.default_text(option),)

    def _choose_component(self, option: StudyOption) -> None:
        """Asks for its name, and then for its options."""
        inventory, field, (spec,) = self.state.inventory, option.name, self._specs(option)
        current = inventory.find(spec, *option.kinds)

        def explain(name: str) -> list[Explanation]:
            return explain_components(inventory.find(name, *option.kinds))

        async def describe(spec: str) -> str:
            found = await self.session.preview_edit(**{field: spec})
            if isinstance(found, InputError) and found.field == field:
                raise found
            return ""

        def configure(name: str) -> None:
            component = inventory.find(name, *option.kinds)
            if component is None or not component.options:
                self.put(field, name)
            else:
                form = spec_dialog(
                    component, spec if component is current else name, self.state, describe
                )
                form.open(lambda spec: self.put(field, spec))

        names = {
            component.name: component.summary for component in inventory.of_kind(*option.kinds)
        }
        name = current.name if current else None
        Choice(label_of(option), names, name, explain).open(configure)


class EffortSettings(PlanSettings):
    GROUPS = (Group.MODELS,)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "app.focus('evaluation')", "Next panel", show=False)
    ]

    def action_move(self, steps: int) -> None:
        """Moves the cursor. From the last row it goes on to the list of models below."""
        if steps == 1 and self.place == len(self.fields) - 1:
            self.screen.focus_next()
        else:
            super().action_move(steps)

    def settings(self) -> dict[str, Entry]:
        return {field: entry for field, entry in super().settings().items() if field in _EFFORT}

    def default_text(self, option: StudyOption) -> str:
        if option.name == "effort" and self.state.study.models:
            return "not used, as the models are named"
        return super().default_text(option)


class EvaluationSettings(PlanSettings):
    GROUPS = (Group.EVALUATION, Group.DIAGNOSTICS, Group.MODELS)

    def settings(self) -> dict[str, Entry]:
        elsewhere, data = ("models", *_EFFORT), self.state.data
        entries = {key: entry for key, entry in super().settings().items() if key not in elsewhere}
        if data and data.summary and data.summary.positive is None:
            for field in _FOR_TWO_CLASSES:
                if getattr(self.state.study, field) is None:
                    entries.pop(field, None)
        return {key: entries[key] for key in _MOST_USED if key in entries} | entries

    def default_text(self, option: StudyOption) -> str:
        if option.name == "threshold" and self.state.study.cost:
            return "by the costs"
        return super().default_text(option)
