"""Running diagnostics. One that fails is reported as such, and the run goes on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from tui_eval._core.explanations.finding import DiagnosticResult
from tui_eval._core.results.journal import Journal
from tui_eval._core.results.result import Result
from tui_eval._core.scores.predictions import Output
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.diagnostics.checked_finding import checked_finding
from tui_eval._engine.diagnostics.context import WinnerContext
from tui_eval._engine.execution.scheduler import Scheduler, open_scheduler
from tui_eval._engine.plan.plan import Plan
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.diagnostic_specs import PlannedDiagnostic, plan_diagnostic

_OUTPUTS = get_args(Output)


def with_diagnostics(plan: Plan, result: Result, scheduler: Scheduler) -> Result:
    assert result.selected is not None
    context = WinnerContext(plan, result, scheduler)
    found = {each.key: _diagnose(each, context, scheduler) for each in plan.diagnostics}
    return replace(result, selected=replace(result.selected, diagnostics=found))


def run_diagnostic(
    plan: Plan,
    result: Result,
    spec: str,
    catalogue: Catalogue,
    compute: Compute,
    *,
    journal: Journal | None = None,
    cancel: Callable[[], bool] = lambda: False,
) -> Result:
    """A finished run's result, with one more diagnostic and its warnings. Raises `Cancelled`."""
    assert result.selected is not None
    planned = plan_diagnostic(spec, catalogue)
    with open_scheduler(plan, compute, journal, lambda event: None, False, cancel) as scheduler:
        found = _diagnose(planned, WinnerContext(plan, result, scheduler), scheduler)
    return replace(
        result,
        selected=replace(
            result.selected, diagnostics={**result.selected.diagnostics, planned.key: found}
        ),
        warnings=tuple(dict.fromkeys([*result.warnings, *scheduler.notices.collected()])),
    )


def _diagnose(
    planned: PlannedDiagnostic, context: WinnerContext, scheduler: Scheduler
) -> DiagnosticResult:
    if planned.asked:
        scheduler.eta.stage = planned.title
    diagnostic, context.asked = planned.method.instance, planned.asked
    blank = DiagnosticResult(
        title=planned.title,
        question=planned.question,
        asked=planned.asked,
        source=planned.method.source,
        description=planned.method.description,
        topic=diagnostic.topic,
    )
    try:
        with scheduler.notices.guard(planned.method):
            if context.task not in diagnostic.tasks:
                raise NotApplicable(f"It is not for {context.task}.")
            if context.is_weighted and not diagnostic.sampling_weights:
                raise NotApplicable("It would count every row alike, and these rows have weights.")
            if context.classes and _OUTPUTS.index(context.output) < _OUTPUTS.index(
                diagnostic.needs
            ):
                raise NotApplicable(f"{context.label} gives no {diagnostic.needs}.")
            return replace(blank, finding=checked_finding(diagnostic.diagnose(context)))
    except NotApplicable as reason:
        # Stopping the run raises inside the plugin, which is not its fault.
        scheduler.check_cancelled()
        return replace(blank, reason=str(reason) or "It does not apply.")
