"""The Plan tab's settings: how hard to try, how to judge the models, and what else to report."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from tui_eval._core.study.study_option import StudyOption
from tui_eval._core.support.errors import InputError
from tui_eval._report.names import evaluator_name
from tui_eval._report.units import metric_name
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.setting_names import QUESTION, is_about_data, label_of
from tui_eval._tui.tabs.plan.checklist import ChecklistDialog
from tui_eval._tui.tabs.plan.spec_form import spec_dialog
from tui_eval._tui.tabs.settings import Settings
from tui_eval._tui.widgets.entries import Entry

_OF_A_DEFAULT_RUN = ("effort", "time_limit")
_AUTOMATIC = ("interval", "naive", "rounds")
"""What these come to by default means nothing to most readers, and the report gives it."""


class PlanSettings(Settings):
    """Settings that may name components, and whose defaults the plan resolves."""

    USUAL: ClassVar = {
        "How hard to try": _OF_A_DEFAULT_RUN,
        "How to judge the models": ("evaluators", "metrics", "cost", "threshold", "test"),
        "What else to report": ("diagnostics",),
    }

    def holds(self, option: StudyOption) -> bool:
        return not is_about_data(option) and option.name not in (*QUESTION, "models")

    def applies(self, option: StudyOption) -> bool:
        study, plan = self.state.study, self.state.plan
        uses = {
            **dict.fromkeys(_OF_A_DEFAULT_RUN, not study.models),
            "rounds": bool(study.models and study.search),
            "naive": bool(plan and plan.study.time),
            "select_by": bool(plan and len(plan.methods) > 1),
            "non_negative": bool(study.models and self.summary and not self.summary.classes),
            "picked_by_hand": bool(study.models),
        }
        return uses.get(option.name, True) and super().applies(option)

    def entry(self, option: StudyOption) -> Entry:
        entry = super().entry(option)
        if not option.kinds:
            return entry
        specs = self._specs(option)
        components = (self.state.inventory.find(spec, *option.kinds) for spec in specs)
        help = [*entry.help, *explain_components(*components)]
        if option.name in ("evaluators", "metrics"):
            specs = tuple(map(metric_name if option.name == "metrics" else _evaluator_words, specs))
        return replace(entry, value=", ".join(specs) or entry.value, help=help)

    def default_text(self, option: StudyOption) -> str:
        study, plan = self.state.study, self.state.plan
        if option.name == "threshold" and study.cost:
            return "by the costs"
        if option.name == "diagnostics":
            return "the quick ones"
        if plan and option.name in plan.settled and not getattr(study, option.name):
            return plan.settled[option.name]
        is_automatic = option.name in _AUTOMATIC or (option.kinds and option.name != "criteria")
        return "automatic" if is_automatic else super().default_text(option)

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


def _evaluator_words(spec: str) -> str:
    """For example "5-fold cross-validation", or "backtests origins=8"."""
    name, *options = spec.split()
    folds = [f"{each.removeprefix('folds=')}-fold" for each in options if "folds=" in each]
    return " ".join([*folds, evaluator_name(name), *(o for o in options if "folds=" not in o)])
