"""The plan that explorations vary, which has no final estimate."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Study
from tui_eval._engine.plan.final_methods import NoFinal
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.set_aside import set_aside
from tui_eval._host.configured import Configured

Runner: TypeAlias = Callable[[Plan], Result]
"""`run`, with its workers, journal and way to cancel already chosen."""


def without_final(plan: Plan) -> Plan:
    """The plan with no final estimate or diagnostics, and without any rows set aside for them."""
    subset, _ = set_aside(plan)
    plan = replace(plan, dataset=subset.dataset, test=None, diagnostics=())
    return replace(plan, final=Configured("none", NoFinal(), {}))


def without_blends(plan: Plan) -> Study:
    """Its study with every single candidate scored in full, as a bootstrap can't race or blend."""
    grids = sorted({each.grid for each in plan.candidates if each.combiner is None})
    models = tuple(plan.study.models[grid] for grid in grids)
    return replace(plan.study, models=models, search=None, rounds=())
