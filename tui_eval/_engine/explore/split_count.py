"""The winner and its interval against the number of folds or bootstrap samples."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, TypeAlias

from tui_eval._core.splitting.splits import population_of
from tui_eval._core.support.errors import InputError
from tui_eval._engine.explore.every_method import suitable_evaluators
from tui_eval._engine.explore.findings import SplitCountPoint
from tui_eval._engine.explore.variant import Runner, without_blends, without_final
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.plan.planning import make_plan
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.spec_syntax import Spec, parse_spec

CountOption: TypeAlias = Literal["folds", "samples"]
"""The option, of any evaluator, that says how many splits to draw."""

_COUNTS: dict[CountOption, tuple[int, ...]] = {
    "folds": (2, 3, 5, 10, 20, 40),
    "samples": (10, 30, 100, 300, 1000, 5000),
}


def vary_split_count(
    plan: Plan, option: CountOption, catalogue: Catalogue, run: Runner
) -> Iterator[SplitCountPoint]:
    """Raises `InputError` where no evaluator with that option suits the study."""
    spec = _spec_with(option, plan, catalogue)
    units = population_of(without_final(plan).dataset).unit_count
    for count in _COUNTS[option]:
        if option == "folds" and count >= units:
            return
        evaluator = str(Spec(spec.name, {**spec.options, option: str(count)}))
        study, candidates = plan.study, plan.candidates
        if option == "samples":
            study = without_blends(plan)
            candidates = tuple(each for each in candidates if each.combiner is None)
        study = replace(study, evaluators=(evaluator,), criteria=(), select_by=None, final="none")
        varied = replace(make_plan(plan.dataset, study, catalogue), final=plan.final)
        winner = run(without_final(varied).for_selection_only()).winner
        assert winner is not None
        yield SplitCountPoint(
            evaluator=spec.name,
            count=count,
            winner=candidates[winner.index].index,
            estimate=winner.estimate(varied.select_by, plan.metric_name),
        )


def _spec_with(option: CountOption, plan: Plan, catalogue: Catalogue) -> Spec:
    """The spec of an evaluator that has this option.

    That is the one that selects, or else the first that is not optimistic. The study's own
    evaluators are tried before the other registered ones.
    """
    selecting = plan.evaluators.get(plan.select_by)
    suitable, _ = suitable_evaluators(plan, catalogue)
    for evaluator in (selecting, *plan.evaluators.values(), *suitable):
        if evaluator is None or option not in evaluator.params:
            continue
        if evaluator is selecting or not evaluator.instance.optimistic:
            return parse_spec(evaluator.spec)
    raise InputError(
        f"No evaluator that draws {option} suits this study: rows in time order must keep it.",
        "evaluators",
    )
