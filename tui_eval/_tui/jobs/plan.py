"""The Plan tab's data: the components that suit the dataset, and a summary of the plan."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError, as_input_error

if TYPE_CHECKING:
    from tui_eval._core.data.dataset import Dataset
    from tui_eval._host.catalogue import Catalogue
    from tui_eval._host.configured import Configured
    from tui_eval._tui.child.context import ChildContext

_ROWS_FOR_A_HOLDOUT = 20_000
_ROWS_FOR_ONE_REPEAT = 500


@dataclass(frozen=True, kw_only=True)
class PlanChoices:
    """The components and defaults that suit this dataset."""

    unsuitable: frozenset[str]
    """The models and metrics that are for the other task."""
    grids: Mapping[str, str]
    """Each model's default options, as a spec writes them."""
    defaults: Mapping[str, tuple[str, ...]]
    """The specs of a study that sets nothing, by field."""
    advice: str


@dataclass(frozen=True, kw_only=True)
class PlanSummary:
    """The size of a plan, and the defaults that it resolved."""

    study: Study
    """With its defaults spelt out."""
    candidates: tuple[int, ...]
    """How many each model has."""
    fits: int
    methods: tuple[str, ...]
    """The keys of the evaluators and criteria."""
    settled: Mapping[str, str]
    """The value that each default resolved to, by field of the study."""


def plan_choices(dataset: Dataset, catalogue: Catalogue) -> PlanChoices:
    from tui_eval._engine.plan.plan import data_shape
    from tui_eval._engine.plan.spelling_out import spelt_out
    from tui_eval._host.specs import build_grid

    shape, grids = data_shape(dataset), {}
    for_one_task = catalogue.of_kind("metric")
    unsuitable = {c.spec_name for c in for_one_task if dataset.task not in c.cls.tasks}
    for model in catalogue.of_kind("family", "ensemble"):
        if (name := model.spec_name).endswith(":"):
            continue
        # A faulty model stays on offer, and says what is wrong once it is chosen.
        with contextlib.suppress(InputError), as_input_error("models"):
            grids[name] = model.cls.default_grid(shape)
            if dataset.task not in build_grid(name, catalogue, shape)[0].instance.traits().tasks:
                unsuitable.add(name)
    usual, _ = spelt_out(Study(), dataset, catalogue)
    return PlanChoices(
        unsuitable=frozenset(unsuitable),
        grids=grids,
        defaults={field: getattr(usual, field) for field in ("models", "evaluators", "metrics")},
        advice=_evaluator_advice(dataset),
    )


def _evaluator_advice(dataset: Dataset) -> str:
    if dataset.time_order is not None:
        return "The rows are in time order, so test the models on later rows."
    if len(dataset) < _ROWS_FOR_ONE_REPEAT:
        return "With so few rows, use repeated folds or a bootstrap: one split wastes rows."
    if len(dataset) < _ROWS_FOR_A_HOLDOUT:
        return "Cross-validation in 10 folds suits this size. Fewer folds are quicker."
    return "With this many rows, one split (holdout) is precise enough, and quicker."


def summarise_plan(context: ChildContext, study: Study) -> PlanSummary:
    from tui_eval._engine.plan.size_limits import fits_by_grid

    plan = context.plan(study)
    return PlanSummary(
        study=plan.study,
        candidates=tuple(Counter(candidate.grid for candidate in plan.candidates).values()),
        fits=fits_by_grid(plan).total(),
        methods=(*plan.evaluators, *plan.criteria),
        settled={
            "select_by": plan.select_by,
            "search": plan.search.name,
            "rule": plan.rule.name,
            "final": plan.final.name,
        },
    )


def time_plan(context: ChildContext, study: Study) -> float:
    from tui_eval._engine.explore.run_time import estimate_seconds

    context.check_file(study)
    return estimate_seconds(context.plan(study), context.setup.compute, cancel=context.cancelled)


def study_of_one(context: ChildContext, study: Study, index: int) -> Study:
    """The study that judges one of its candidates alone, by the same methods."""
    plan = context.plan(study)
    return replace(
        plan.study,
        search=None,
        rounds=(),
        effort=None,
        time_limit=None,
        models=(_exact_spec(plan.candidates[index].family),),
        picked_by_hand=True,
    )


def _exact_spec(model: Configured[Any]) -> str:
    """With the options that its label shows, unrounded."""
    named = {key: value for key, value in model.params.items() if key in (*model.named, "base")}
    return " | ".join([*map(_exact_spec, model.steps), replace(model, params=named, steps=()).spec])
