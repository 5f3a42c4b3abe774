"""What a report needs to know of a plan."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tui_eval._core.kinds.evaluator import Description, SplitsUsed
from tui_eval._core.study.options import Value
from tui_eval._engine.plan import defaults
from tui_eval._engine.plan.final_methods import Nested
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.draw_splits import draw_splits
from tui_eval._engine.resampling.period import period_of
from tui_eval._engine.resampling.set_aside import set_aside
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval._host.configured import Configured
from tui_eval._host.versions import numerical_libraries
from tui_eval._report.document.procedure import Method, Procedure
from tui_eval._store.model_file import library_versions


def procedure_of(plan: Plan, *, was_cut_short: bool = False) -> Procedure:
    subset, _ = set_aside(plan)
    families = {candidate.family.name for candidate in plan.candidates}
    combiners = (_method(each.combiner) for each in plan.candidates if each.combiner)
    first_resampling = next(iter(plan.resamplings.values()), None)
    is_default = plan.study.rounds and not plan.asked.models
    return Procedure(
        selector=_method(plan.evaluators.get(plan.select_by) or plan.criteria[plan.select_by]),
        describe_evaluator=partial(_describe_evaluator, plan),
        resampling=plan.resamplings.get(plan.select_by),
        metrics={key: _method(metric) for key, metric in plan.metrics.items()},
        rule=_method(plan.rule),
        interval=_method(plan.intervals[plan.metric_name]),
        interval_uses_inflation=plan.intervals[plan.metric_name].instance.uses_inflation,
        for_next_period=plan.study.interval is None and period_of(plan) is not None,
        final=_final(plan, subset),
        group=plan.study.group,
        time=plan.study.time,
        units=subset.population.unit_count,
        sensitivity=plan.threshold.sensitivity,
        given_splits=plan.given_splits is not None
        and plan.resamplings.get(plan.select_by) == first_resampling,
        test_rows=None if plan.test is None else len(plan.test),
        versions=library_versions()
        | {name: v for name, v in numerical_libraries().items() if name in families},
        steps=_steps(plan),
        search=_method(plan.search) if plan.races else None,
        combiner=next(combiners, None),
        effort=(plan.asked.effort or defaults.EFFORT) if is_default else None,
        was_cut_short=was_cut_short,
        costs=(plan.costs.miss, plan.costs.false_alarm) if plan.costs else None,
        non_negative=plan.dataset.non_negative,
        picked_by_hand=plan.study.picked_by_hand,
        uses_codes=any(each.traits.codes or each.traits.gaps for each in plan.candidates),
    )


def _describe_evaluator(plan: Plan, splits: SplitsUsed) -> Description:
    """A fault in a plugin's `describe` costs the report only those words."""
    with contextlib.suppress(Exception):
        words = plan.evaluators[plan.select_by].instance.describe(splits)
        if isinstance(words, Description):
            return words
    return Description()


def _final(plan: Plan, subset: RowSubset) -> Method:
    """The final method, with as many outer folds as the groups or times allowed."""
    method = _method(plan.final)
    if isinstance(final := plan.final.instance, Nested):
        with contextlib.suppress(ValueError):
            outer = draw_splits(subset, plan.folds(final.folds), "outer")
            return replace(method, params={"folds": len(outer)})
    return method


def _steps(plan: Plan) -> tuple[Method, ...]:
    """The candidates' steps, once for each way in which they describe themselves.

    Each lists only the options that set it apart from other steps of the same name.
    """
    steps = [step for candidate in plan.candidates for step in candidate.family.steps]
    described: dict[tuple[str, str], list[Configured[Any]]] = {}
    for step in steps:
        described.setdefault((step.name, step.description), []).append(step)
    methods = []
    for (name, _), alike in described.items():
        of_all = _shared_options([step for step in steps if step.name == name])
        own = {key: value for key, value in _shared_options(alike).items() if key not in of_all}
        methods.append(replace(_method(alike[0]), params=own))
    return tuple(methods)


def _shared_options(steps: Sequence[Configured[Any]]) -> dict[str, Value]:
    options = steps[0].params.items()
    return {key: v for key, v in options if all(step.params.get(key) == v for step in steps)}


def _method(configured: Configured[Any]) -> Method:
    return Method(configured.name, configured.params, configured.source, configured.description)
