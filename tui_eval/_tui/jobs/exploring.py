"""Explorations that fit models. Each emits its findings as they come, and uses the journal."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Study
from tui_eval._engine.explore.findings import Widened

if TYPE_CHECKING:
    from tui_eval._engine.explore.split_count import CountOption
    from tui_eval._engine.explore.variant import Runner
    from tui_eval._engine.plan.plan import Plan
    from tui_eval._tui.child.context import ChildContext


def diagnose(
    context: ChildContext, study: Study, result: Result, fingerprint: object, name: str
) -> tuple[Study, Result]:
    """The study and its result, each with one more diagnostic."""
    from tui_eval._engine.diagnostics.diagnose import run_diagnostic
    from tui_eval._workflow.remembered import shared_journal

    plan = context.plan_of_run(study, fingerprint).cut_to(len(result.candidates))
    with shared_journal(plan, folder=context.setup.state_folder) as journal:
        result = run_diagnostic(
            plan,
            result,
            name,
            context.catalogue,
            context.setup.compute,
            journal=journal,
            cancel=context.cancelled,
        )
    others = (spec for spec in study.diagnostics if spec.strip().casefold() != "none")
    return replace(study, diagnostics=(*others, name)), result


def count_wins(context: ChildContext, study: Study, fingerprint: object, candidates: int) -> None:
    from tui_eval._engine.explore.reshuffle import reshuffle

    plan = context.plan_of_run(study, fingerprint)
    with _runner(context, plan) as run:
        for wins in reshuffle(plan.cut_to(candidates), run):
            context.emit(wins)


def trace_split_count(
    context: ChildContext, study: Study, fingerprint: object, candidates: int, option: CountOption
) -> None:
    from tui_eval._engine.explore.split_count import vary_split_count

    plan = context.plan_of_run(study, fingerprint)
    with _runner(context, plan) as run:
        for point in vary_split_count(plan.cut_to(candidates), option, context.catalogue, run):
            context.emit(point)


def judge_methods(
    context: ChildContext, study: Study, fingerprint: object, candidates: int
) -> None:
    from tui_eval._engine.explore.contest import contest_plan, hold_contest

    plan = context.plan_of_run(study, fingerprint)
    with _runner(context, plan) as run:
        widened = contest_plan(plan.cut_to(candidates), context.catalogue, run)
    for standings in hold_contest(widened, context.setup.compute, context.cancelled):
        context.emit(standings)


def add_every_method(context: ChildContext, study: Study) -> Widened:
    from tui_eval._engine.explore.every_method import with_every_method

    plan = context.plan(study)
    with _runner(context, plan) as run:
        return with_every_method(plan, context.catalogue, run)


@contextlib.contextmanager
def _runner(context: ChildContext, plan: Plan) -> Iterator[Runner]:
    from tui_eval._engine.run import run
    from tui_eval._workflow.remembered import shared_journal

    # The run itself has already reported any trouble with the journal.
    with shared_journal(plan, folder=context.setup.state_folder) as journal:
        yield partial(run, compute=context.setup.compute, journal=journal, cancel=context.cancelled)
