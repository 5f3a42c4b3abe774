"""The Plan tab's settings: every study option but those of the data and `--model`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from tui_eval._core.errors import InputError
from tui_eval._core.study_option import Group, StudyOption
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.tabs.plan.checklist import ChecklistDialog
from tui_eval._tui.tabs.plan.spec_form import spec_dialog
from tui_eval._tui.widgets.entries import Entry
from tui_eval._tui.widgets.settings import Settings, label_of


class EvaluationSettings(Settings):
    GROUPS = (Group.MODELS, Group.EVALUATION, Group.DIAGNOSTICS)

    def settings(self) -> dict[str, Entry]:
        entries = super().settings()
        del entries["models"]
        summary = self.state.data.summary if self.state.data else None
        if summary and summary.positive is None and self.state.study.threshold is None:
            del entries["threshold"]
        return entries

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
            return (
                self.state.choices.chosen(self.state.study, option.name)
                if self.state.choices
                else ()
            )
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
                    component, spec if component is current else name, inventory, describe
                )
                self.ask(form, lambda spec: self.put(field, spec))

        names = {
            component.name: component.summary for component in inventory.of_kind(*option.kinds)
        }
        name = current.name if current else None
        self.ask(Choice(label_of(option), names, name, explain), configure)
