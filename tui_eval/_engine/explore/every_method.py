"""The study widened to every evaluator and criterion that applies."""

from __future__ import annotations

from dataclasses import replace

from tui_eval._core.kinds.evaluator import Evaluator
from tui_eval._core.splitting.rolling_origins import RollingOrigins
from tui_eval._core.splitting.splits import Resampling, population_of
from tui_eval._core.study.options import spell
from tui_eval._core.support.errors import InputError, as_input_error
from tui_eval._engine.explore.findings import Widened
from tui_eval._engine.explore.variant import Runner, without_final
from tui_eval._engine.plan.plan import Plan
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.configured import Configured
from tui_eval._host.spec_syntax import Spec
from tui_eval._host.specs import build_method

# Leaving out each row of a large file would take far longer than everything else together.
_MOST_SPLITS = 1000


def with_every_method(plan: Plan, catalogue: Catalogue, run: Runner) -> Widened:
    own = {evaluator.name for evaluator in plan.evaluators.values()}
    suitable, objections = suitable_evaluators(plan, catalogue)
    criteria, unscored = other_criteria(plan, catalogue, run)
    added = [evaluator.label for evaluator in suitable if evaluator.name not in own]
    study = replace(
        plan.study,
        evaluators=(*(plan.study.evaluators or plan.evaluators), *added),
        criteria=(*plan.study.criteria, *criteria),
    )
    left_out = {name: reason for name, reason in objections.items() if name not in own}
    return Widened(study, left_out | unscored)


def suitable_evaluators(
    plan: Plan, catalogue: Catalogue
) -> tuple[list[Configured[Evaluator]], dict[str, str]]:
    """The registered evaluators that suit the study, and why each of the others does not."""
    suitable, objections = [], {}
    for name in (component.name for component in catalogue.of_kind("evaluator")):
        try:
            with as_input_error("evaluators", name):
                evaluator = _sharing_fits(name, plan, catalogue)
                resampling = evaluator.instance.resampling()
                if isinstance(resampling, RollingOrigins) and plan.dataset.info.origins is None:
                    continue  # Not worth a word to someone who is not forecasting.
                if resampling is not None:
                    _refuse_if_unsuited(resampling, plan)
                elif plan.dataset.info.origins is not None:
                    raise InputError("it would train on the future")
            suitable.append(evaluator)
        except InputError as error:
            objections[name] = str(error)
    return suitable, objections


def _sharing_fits(name: str, plan: Plan, catalogue: Catalogue) -> Configured[Evaluator]:
    """Builds the evaluator with the options of one that the study has and that resamples alike.

    The two then share their splits and fits.
    """
    evaluator = build_method(name, "evaluator", catalogue)
    for key, resampling in plan.resamplings.items():
        if type(resampling) is type(evaluator.instance.resampling()):
            own = plan.evaluators[key]
            shared = {o: spell(own.params[o]) for o in own.named if o in evaluator.params}
            return build_method(str(Spec(name, shared)), "evaluator", catalogue)
    return evaluator


def _refuse_if_unsuited(resampling: Resampling, plan: Plan) -> None:
    if plan.keeps_order and not resampling.ordered:
        raise InputError("it would train on the future")
    if resampling.ordered and not plan.keeps_order and plan.dataset.info.times is None:
        raise InputError("the study has no time column")
    splits = resampling.count(population_of(plan.dataset))
    if splits > _MOST_SPLITS and resampling not in plan.resamplings.values():
        raise InputError(f"it takes {splits:,} splits; add it in the Plan tab if you have the time")


def other_criteria(
    plan: Plan, catalogue: Catalogue, run: Runner
) -> tuple[list[str], dict[str, str]]:
    """The criteria that could be added to the study, and why each of the others cannot."""
    own = {criterion.name for criterion in plan.criteria.values()}
    others, reasons = {}, {}
    for name in (c.name for c in catalogue.of_kind("criterion") if c.name not in own):
        try:
            others[name] = build_method(name, "criterion", catalogue)
        except InputError as error:
            reasons[name] = str(error)
    if plan.dataset.info.origins is not None:
        return [], reasons | dict.fromkeys(others, "a forecast's rows are not independent")
    # With a journal this fits nothing: a criterion needs only the fits on all rows.
    result = run(replace(without_final(plan), criteria={**plan.criteria, **others}))
    for name in (name for name in others if result.picks[name] is None):
        notes = (row.criteria[name].note for row in result.candidates if name in row.criteria)
        reasons[name] = next(filter(None, notes), "it scores no candidate")
    return [name for name in others if name not in reasons], reasons
