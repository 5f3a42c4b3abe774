"""The tables that evaluators make of the winner, which are shown as diagnostics are."""

from __future__ import annotations

from dataclasses import replace

from tui_eval._core.explanations.finding import DiagnosticResult
from tui_eval._core.kinds.evaluator import Evaluator
from tui_eval._core.results.result import Result
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.diagnostics.checked_finding import checked_finding
from tui_eval._engine.diagnostics.context import WinnerContext
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.selection.select import Selection


def with_evaluator_tables(result: Result, selection: Selection, scheduler: Scheduler) -> Result:
    assert result.selected is not None
    tables = {
        key: _table(key, result, selection, scheduler)
        for key, evaluator in selection.benchmark.plan.evaluators.items()
        if type(evaluator.instance).tabulate is not Evaluator.tabulate
    }
    diagnostics = {**tables, **result.selected.diagnostics}
    return replace(result, selected=replace(result.selected, diagnostics=diagnostics))


def _table(
    key: str, result: Result, selection: Selection, scheduler: Scheduler
) -> DiagnosticResult:
    assert result.selected is not None
    benchmark, winner = selection.benchmark, selection.winner
    evaluator, split_set = benchmark.plan.evaluators[key], benchmark.split_sets.get(key)
    blank = DiagnosticResult(title=key, question="How does the winner do in it?", asked=True)
    if split_set is None or split_set.overlapping or not split_set.repeats:
        return replace(blank, reason="A table needs splits whose test parts do not overlap.")
    held_out = split_set.prediction_set(
        benchmark.pooled([winner], split_set).at(0),
        winner.traits.output,
        benchmark.subset.dataset.info.positions,
    )
    on_own_splits = replace(result, selected=replace(result.selected, held_out=held_out))
    context = WinnerContext(replace(benchmark.plan, test=None), on_own_splits, scheduler)
    try:
        with scheduler.notices.guard(evaluator):
            finding = evaluator.instance.tabulate(context.held_out, context.estimates)
            return replace(blank, finding=checked_finding(finding, "tabulate"))
    except NotApplicable as reason:
        scheduler.check_cancelled()
        return replace(blank, reason=str(reason) or "It does not apply.")
