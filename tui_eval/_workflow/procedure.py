"""What a report needs to know of a plan."""

import inspect
import re
from dataclasses import replace
from typing import Any

from tui_eval._engine.plan.plan import Plan
from tui_eval._host.specs import Configured
from tui_eval._report.methods import Method, Procedure
from tui_eval._store.model_file import library_versions

_SOURCE = re.compile(r"^Source:(.*?)(?:\n\n|\Z)", re.MULTILINE | re.DOTALL)


def procedure_of(plan: Plan) -> Procedure:
    return Procedure(
        selector=_method(plan.evaluators.get(plan.select_by) or plan.criteria[plan.select_by]),
        rule=_method(plan.rule),
        interval=_method(plan.intervals[plan.metric_name]),
        final=_method(plan.final),
        group=plan.study.group,
        sensitivity=plan.threshold.sensitivity,
        has_given_splits=plan.given_splits is not None,
        versions=library_versions(),
        steps=_steps(plan),
        picked_by_hand=plan.study.picked_by_hand,
        uses_codes=any(each.traits.codes or each.traits.gaps for each in plan.candidates),
    )


def _steps(plan: Plan) -> tuple[Method, ...]:
    """Without their options, which the list of candidates gives."""
    steps = (step for candidate in plan.candidates for step in candidate.family.steps)
    distinct = {(step.name, step.instance.describe()): step for step in steps}
    return tuple(
        replace(_method(step), params={}, description=description)
        for (_, description), step in distinct.items()
    )


def _method(configured: Configured[Any]) -> Method:
    found = _SOURCE.search(inspect.cleandoc(type(configured.instance).__doc__ or ""))
    return Method(configured.name, configured.params, " ".join(found[1].split()) if found else "")
