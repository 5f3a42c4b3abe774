"""Running a plan: the engine's stages, in order."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import replace

from tui_eval._core.results.events import Chosen, Event, Started
from tui_eval._core.results.journal import Journal
from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import NoAnswer
from tui_eval._engine.diagnostics.diagnose import with_diagnostics
from tui_eval._engine.diagnostics.evaluator_tables import with_evaluator_tables
from tui_eval._engine.execution.scheduler import open_scheduler
from tui_eval._engine.final.final_estimate import final_estimate
from tui_eval._engine.final.references import with_references
from tui_eval._engine.final.refit import refit
from tui_eval._engine.final.result_warnings import result_warnings
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.set_aside import set_aside
from tui_eval._engine.selection.result_table import blank_result, with_selection
from tui_eval._engine.selection.select import select

ANY_CORES = Compute()


def run(
    plan: Plan,
    compute: Compute = ANY_CORES,
    *,
    journal: Journal | None = None,
    on_event: Callable[[Event], None] = lambda event: None,
    live: bool = False,
    cancel: Callable[[], bool] = lambda: False,
    needs_model: bool = False,
) -> Result:
    """Runs a plan. With `live`, partial scores are sent as `Scored` events while it fits.

    With `needs_model`, the winner is refitted while the workers are still there to share that.
    Raises `InputError`, `RunFailed` or `Cancelled`.
    """
    subset, aside = set_aside(plan)
    result = blank_result(plan, subset)
    on_event(Started(result))
    with open_scheduler(plan, compute, journal, on_event, live, cancel) as scheduler:
        selection = select(plan, subset, scheduler)
        result = with_selection(result, selection)
        on_event(Chosen(result))
        if needs_model and not plan.study.score_only:
            # A refit that fails is reported where the model is asked for.
            with contextlib.suppress(NoAnswer):
                refit(plan, selection.winning_row, scheduler)
        selected, tested = final_estimate(selection, aside, scheduler, contenders=result.contenders)
        result = with_references(replace(result, selected=selected), selection.benchmark, tested)
        result = with_diagnostics(plan, result, scheduler)
        result = with_evaluator_tables(result, selection, scheduler)
        return replace(result, warnings=result_warnings(selection, result))
