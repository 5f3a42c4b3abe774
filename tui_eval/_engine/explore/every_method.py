"""The study widened to every evaluator and criterion that applies."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tui_eval._core.errors import InputError, as_input_error
from tui_eval._core.kinds.evaluator import Evaluator
from tui_eval._core.options import spell
from tui_eval._core.splits import Resampling
from tui_eval._engine.explore.findings import Widened
from tui_eval._engine.explore.variant import Runner, without_final
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.subset import Subset
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.spec_syntax import Spec
from tui_eval._host.specs import Configured, build_method

# Leaving out each row of a large file would take far longer than everything else together.
_MOST_SPLITS = 1000


def with_every_method(plan: Plan, catalogue: Catalogue, run: Runner) -> Widened:
    evaluators, left_out = list(plan.study.evaluators or plan.evaluators), {}
    for name, found in _evaluators(plan, catalogue):
        if all(name != own.name for own in plan.evaluators.values()):
            if isinstance(found, str):
                left_out[name] = found
            else:
                evaluators.append(found.label)
    criteria = list(plan.study.criteria)
    for name, reason in _criteria(plan, catalogue, run):
        if reason is None:
            criteria.append(name)
        else:
            left_out[name] = reason
    study = replace(plan.study, evaluators=tuple(evaluators), criteria=tuple(criteria))
    return Widened(study, left_out)


def suitable_evaluators(plan: Plan, catalogue: Catalogue) -> list[Configured[Evaluator]]:
    return [found for _, found in _evaluators(plan, catalogue) if not isinstance(found, str)]


def _evaluators(
    plan: Plan, catalogue: Catalogue
) -> Iterator[tuple[str, Configured[Evaluator] | str]]:
    """Each registered one by name, or why it does not suit."""
    for component in catalogue.of_kind("evaluator"):
        try:
            with as_input_error("evaluators", component.name):
                evaluator = _sharing_fits(
                    build_method(component.name, "evaluator", catalogue), plan, catalogue
                )
                resampling = evaluator.instance.resampling()
                objection = None if resampling is None else _objection(resampling, plan)
        except InputError as error:
            yield component.name, str(error)
        else:
            yield component.name, objection or evaluator


def _sharing_fits(
    evaluator: Configured[Evaluator], plan: Plan, catalogue: Catalogue
) -> Configured[Evaluator]:
    """With the options of one in the study that resamples alike, so that its fits serve both."""
    for key, resampling in plan.resamplings.items():
        if type(resampling) is type(evaluator.instance.resampling()):
            own = plan.evaluators[key]
            shared = {
                name: spell(own.params[name]) for name in own.named if name in evaluator.params
            }
            return build_method(str(Spec(evaluator.name, shared)), "evaluator", catalogue)
    return evaluator


def _objection(resampling: Resampling, plan: Plan) -> str | None:
    if plan.keeps_order and not resampling.ordered:
        return "it would train on the future"
    if resampling.ordered and not plan.keeps_order and plan.dataset.times is None:
        return "the study has no time column"
    population = Subset(plan.dataset, plan.study.seed).population
    splits = resampling.count(population)
    if splits > _MOST_SPLITS and resampling not in plan.resamplings.values():
        return f"it takes {splits:,} splits; add it in the Plan tab if you have the time"
    return None


def _criteria(plan: Plan, catalogue: Catalogue, run: Runner) -> Iterator[tuple[str, str | None]]:
    """Those not in the study, each with why it scores no candidate, if it scores none."""
    own = {criterion.name for criterion in plan.criteria.values()}
    others = {}
    for name in (c.name for c in catalogue.of_kind("criterion") if c.name not in own):
        try:
            others[name] = build_method(name, "criterion", catalogue)
        except InputError as error:
            yield name, str(error)
    # With a journal this fits nothing: a criterion needs only the fits on all rows.
    result = run(replace(without_final(plan), criteria={**plan.criteria, **others}))
    for name in others:
        notes = (row.criteria[name].note for row in result.candidates if name in row.criteria)
        reason = next(filter(None, notes), "it scores no candidate")
        yield name, reason if result.picks[name] is None else None
