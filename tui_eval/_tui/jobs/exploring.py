"""Explorations that fit models. Each emits its findings as they come, and uses the journal."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from tui_eval._core.study import Study
from tui_eval._engine.explore.findings import Widened

if TYPE_CHECKING:
    from tui_eval._engine.explore.split_count import Knob
    from tui_eval._engine.explore.variant import Runner
    from tui_eval._engine.plan.plan import Plan
    from tui_eval._tui.child.context import ChildContext


def trace_learning(context: ChildContext, study: Study, candidate: int) -> None:
    from tui_eval._engine.explore.learning_curve import learning_curve

    with _exploring(context, study) as (plan, run):
        for point in learning_curve(plan, candidate, run):
            context.emit(point)


def count_wins(context: ChildContext, study: Study) -> None:
    from tui_eval._engine.explore.reshuffle import reshuffle

    with _exploring(context, study) as (plan, run):
        for wins in reshuffle(plan, run):
            context.emit(wins)


def trace_effort(context: ChildContext, study: Study, knob: Knob) -> None:
    from tui_eval._engine.explore.split_count import vary_effort

    with _exploring(context, study) as (plan, run):
        for point in vary_effort(plan, knob, context.catalogue, run):
            context.emit(point)


def add_every_method(context: ChildContext, study: Study) -> Widened:
    from tui_eval._engine.explore.every_method import with_every_method

    with _exploring(context, study) as (plan, run):
        return with_every_method(plan, context.catalogue, run)


@contextlib.contextmanager
def _exploring(context: ChildContext, study: Study) -> Iterator[tuple[Plan, Runner]]:
    from tui_eval._engine.run import run
    from tui_eval._workflow.remembered import shared_journal

    plan, setup = context.plan(study), context.setup
    # The run itself has already reported any trouble with the journal.
    with shared_journal(plan, lambda trouble: None, setup.state_folder) as journal:
        yield plan, partial(run, compute=setup.compute, journal=journal, cancel=context.cancelled)
