"""From a study's specs to the diagnostics that it runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tui_eval._core.kinds.diagnostic import Diagnostic
from tui_eval._core.study.study import Task
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.configured import Configured
from tui_eval._host.specs import build_method

NONE = "none"


@dataclass(frozen=True, eq=False)
class PlannedDiagnostic:
    key: str
    """Its name; for a second of the same name, its label."""
    method: Configured[Diagnostic]
    question: str
    asked: bool

    @property
    def title(self) -> str:
        name = self.method.name
        title = self.method.instance.title or name.replace("-", " ").capitalize()
        return title + self.key.removeprefix(name)


def plan_diagnostic(spec: str, catalogue: Catalogue, *, asked: bool = True) -> PlannedDiagnostic:
    method = build_method(spec, "diagnostic", catalogue)
    question = catalogue.find(method.spec_name, "diagnostic").summary
    return PlannedDiagnostic(method.name, method, question, asked)


def plan_diagnostics(
    specs: Sequence[str],
    implied: Sequence[str],
    task: Task,
    catalogue: Catalogue,
    *,
    has_text: bool = False,
) -> tuple[PlannedDiagnostic, ...]:
    """Those named, those that other options imply, and the default ones unless "none" is named."""
    named = [spec for spec in specs if spec.strip().casefold() != NONE]
    planned: dict[str, PlannedDiagnostic] = {}
    for each in (plan_diagnostic(spec, catalogue) for spec in named):
        if all(each.method.spec != other.method.spec for other in planned.values()):
            keys = (each.key, each.method.label, each.method.spec)
            key = next(key for key in keys if key not in planned)
            planned[key] = replace(each, key=key)
    for each in (plan_diagnostic(catalogue.own(name, "diagnostic"), catalogue) for name in implied):
        planned.setdefault(each.key, each)
    installed = catalogue.of_kind("diagnostic")
    for component in installed if len(named) == len(specs) else ():
        cls = component.cls
        if cls.by_default and task in cls.tasks and (has_text or not cls.needs_text):
            each = plan_diagnostic(component.spec_name, catalogue, asked=False)
            planned.setdefault(each.key, each)
    order = [component.name for component in installed]
    return tuple(sorted(planned.values(), key=lambda each: order.index(each.method.name)))
