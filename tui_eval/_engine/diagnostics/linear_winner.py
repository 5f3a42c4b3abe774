"""The equation of a linear winner, taken back through its steps to the file's own columns."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tui_eval._core.data.preprocessing import medians, prepare
from tui_eval._core.explanations.equation import Equation, Term
from tui_eval._core.kinds.family import Ensemble, Family, LinearModel, Traits
from tui_eval._core.kinds.step import StepTraits
from tui_eval._core.models.fitting import encoding_for
from tui_eval._core.models.pipeline import Pipeline, Unpacked, unpack
from tui_eval._core.results.result import Result
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.execution.batching import full_fit_seed
from tui_eval._engine.final.refit import refit
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.subset import RowSubset


def has_coefficients(family: Family) -> bool:
    return all(part.coefficients for part in _traits(family))


def has_standard_errors(family: Family) -> bool:
    return all(part.coefficients and part.standard_errors for part in _traits(family))


def takes_weights(family: Family) -> bool:
    """Whether the study's weights reach its model as they are, through every step."""
    behind = takes_weights(family.family) if isinstance(family, Pipeline) else True
    return family.sampling_weights and behind


def unpacked_winner(plan: Plan, result: Result) -> Unpacked:
    """The refitted winner, taken apart into its steps and its linear model.

    Where it has no coefficients, raises `NotApplicable` and names the best candidate that has.
    """
    assert result.winner is not None
    family, dataset = plan.candidates[result.winner.index].family.instance, plan.dataset
    if not has_coefficients(family):
        steps = plan.candidates[result.winner.index].family.steps
        hiding = [step.name for step in steps if not step.instance.traits().coefficients]
        why = f" behind {hiding[0]}" if hiding and _traits(family)[-1].coefficients else ""
        raise NotApplicable(
            f"{result.winner.label} has no coefficients to list{why}. {_best(plan, result)}"
        )
    seed = full_fit_seed(RowSubset(dataset, plan.study.seed))
    model = refit(plan, result.winner).model
    rows, _ = prepare(dataset, np.ones(len(dataset), np.intp), seed, encoding_for([family]))
    return unpack(model, rows)


def explained(unpacked: Unpacked) -> Equation:
    """The model's equation, in the terms of the columns that the first step was given."""
    if not isinstance(unpacked.model, LinearModel):
        raise NotApplicable("Its family declares coefficients, but fits no LinearModel.")
    intercepts, slopes = unpacked.model.coefficients()
    equation = Equation(terms=Term.of(unpacked.rows.columns), intercepts=intercepts, slopes=slopes)
    for step, columns in reversed(list(zip(unpacked.steps, unpacked.given, strict=True))):
        equation = step.explain(equation, columns)
    return equation


def equation_of(plan: Plan, result: Result, unpacked: Unpacked) -> Equation:
    assert result.winner is not None
    equation = explained(unpacked)
    dataset, fills = plan.dataset, refit(plan, result.winner).preprocessing.fills
    # Gaps that reach a step unfilled get their medians after it, so those are computed here.
    later = np.flatnonzero(np.isnan(fills) & dataset.columns.is_number)
    fills = np.where(
        np.isnan(fills), medians(dataset.x, np.ones(len(dataset), np.intp), later), fills
    )
    numbers = dataset.columns.is_number
    by_name = dict(
        zip(dataset.columns.feature_names[numbers], fills[numbers].tolist(), strict=True)
    )
    terms = [replace(term, fill=by_name.get(term.name)) for term in equation.terms]
    log_link = plan.candidates[result.winner.index].traits.log_link and not dataset.classes
    floor = ["A prediction below 0 is raised to 0."] * (dataset.non_negative and not log_link)
    notes = [*equation.notes, *floor, *filter(None, [dataset.framing.equation_note])]
    return replace(equation, terms=terms, notes=notes, log_link=log_link)


def _traits(family: Family) -> list[Traits | StepTraits]:
    """The traits of each step, then those of the model.

    An ensemble counts as having none, as it may have copied its base's.
    """
    if isinstance(family, Pipeline):
        return [family.step.traits(), *_traits(family.family)]
    return [Traits() if isinstance(family, Ensemble) else family.traits()]


def _best(plan: Plan, result: Result) -> str:
    linear = [
        row
        for row in result.candidates
        if row.status != "failed" and has_coefficients(plan.candidates[row.index].family.instance)
    ]
    sign = -1 if result.metric.higher_is_better and result.select_by not in result.criteria else 1
    scores = ((row.estimate(result.select_by, result.metric.name).value, row) for row in linear)
    if scored := [(sign * score, row) for score, row in scores if score is not None]:
        best = min(scored, key=lambda each: each[0])[1]
        standing = "is tied with it" if best.tied else "is worse, and not tied with it"
        if best.difference is None and not best.tied:
            standing = f"may or may not be tied with it: {result.select_by} allows no paired test"
    elif dropped := [row for row in linear if row.status == "dropped"]:
        best = max(dropped, key=lambda row: row.splits_done)
        standing = "is not tied with it: the race dropped it"
    else:
        return "No candidate that was scored has any: add a linear model to the study."
    spec = plan.candidates[best.index].family.spec
    return (
        f"The best candidate that has them is {best.label}, which {standing}. "
        f"To see them, run it alone: --model '{spec}'."
    )
