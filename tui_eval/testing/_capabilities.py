"""Checks that a family can do what its `Traits` declare."""

import math
from dataclasses import replace

import numpy as np

from tui_eval._core.data.rows import Rows
from tui_eval._core.explanations.equation import Term
from tui_eval._core.kinds.family import LinearModel
from tui_eval._core.models.fitting import fit_model, member_fitter
from tui_eval._core.models.pipeline import unpack
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import NotApplicable, describe
from tui_eval._engine.diagnostics.linear_winner import explained, has_coefficients
from tui_eval.testing._check import Fault, Skip, Subject, agree, check, during, require_agreement
from tui_eval.testing._fits import SOLVER_TOLERANCE, PlainFit, attempt_fits, plain_fits, refuses


@check(
    "tasks",
    "it fits each task that it declares",
    fix='Declare only what it serves, as in Traits(tasks=("regression",)). rows.classes is 0 for '
    "regression; otherwise rows.y holds class codes, some of which may not occur. Raise "
    "ValueError, with the reason, for rows that it cannot fit. Keep what fit learns in the Model "
    "that it returns, not on self.",
    blocking=True,
)
def tasks(subject: Subject) -> str | None:
    attempts = subject.once(attempt_fits)
    served = {fit.sample.dataset.task for fit in attempts.fits}
    for sample, reason in attempts.refusals:
        if sample.dataset.task not in served:
            raise Fault(f"It declares {sample.dataset.task}, but refused all of it. {reason}")
    if not served:
        raise Fault("It declares no task")
    for fit in attempts.fits:
        with during(fit.where):
            _require_kind_of_answer(fit)
    return f"declined {attempts.refusals[0][1]}" if attempts.refusals else None


def _require_kind_of_answer(fit: PlainFit) -> None:
    rows, asked = fit.parts
    try:
        answer = np.asarray(fit.model.model.predict(asked))
    except Exception as error:
        raise Skip(f"predict raised {describe(error)}") from error
    is_codes = np.isin(answer, np.arange(rows.classes)).all()
    if rows.classes and answer.shape == (len(asked),) and not is_codes:
        raise Fault("it declares classification, but predicts numbers that are not class codes")


@check(
    "probabilities",
    "its classifiers give the output that it declares",
    fix='With output="scores" or "probabilities", return one column for each of rows.classes. '
    'Probabilities lie from 0 to 1 and sum to 1. Otherwise declare Traits(output="labels").',
)
def probabilities(subject: Subject) -> None:
    fits = [fit for fit in plain_fits(subject) if fit.model.classes]
    if not (fits := [fit for fit in fits if fit.family.traits().output != "labels"]):
        raise Skip("it declares no scores or probabilities")
    for fit in fits:
        output = fit.family.traits().output
        with during(fit.where):
            answer = np.asarray(fit.model.model.predict(fit.parts[1]))
            if answer.ndim == 1:
                raise Fault(f"it declares {output}, but predicts class codes")
            is_distribution = answer.min() >= -1e-12 and agree(
                answer.sum(1), np.ones(len(answer)), 1e-6
            )
            if output == "probabilities" and not is_distribution:
                raise Fault(f"these are not probabilities: {answer[0].round(3).tolist()}")


@check(
    "weights",
    "a row of weight 2 counts as that row twice",
    fix="Use rows.weights in every sum, mean and scaling, whole or not, and in refitter too. "
    "Or leave Traits(weights=False), and the family is given repeated rows.",
)
def weights(subject: Subject) -> None:
    if not (fits := [fit for fit in plain_fits(subject) if fit.family.traits().weights]):
        raise Skip("it does not declare weights")
    for fit in fits:
        with during(fit.where):
            _honours_weights(fit)


def _honours_weights(fit: PlainFit) -> None:
    rows, asked = fit.parts

    def predicted(training: Rows) -> Floats:
        return fit_model(fit.family, training).predict(asked)

    counts = np.resize([1.0, 4.0, 2.0, 1.0, 3.0, 0.0, 1.0], len(rows))
    weighted = rows.reweighted(counts, seed=rows.seed)
    try:
        by_weight = predicted(weighted)
    except ValueError:
        if refuses(fit.family, weighted.repeated()):
            return
        raise
    by_copies = predicted(weighted.repeated())
    if not agree(by_weight, by_copies, SOLVER_TOLERANCE):
        # A family that samples rows at random need not match the fit on repeated rows exactly. The
        # weights must still change its fit.
        if agree(by_weight, predicted(replace(weighted, weights=np.ones(len(weighted))))):
            raise Fault("it declares weights, but ignores them")
        if agree(by_weight, predicted(replace(weighted, seed=rows.seed + 1))):
            require_agreement(
                by_weight, by_copies, "weighted and repeated rows differ", SOLVER_TOLERANCE
            )
    member = member_fitter(fit.family, rows)
    refitted = member(counts, rows.seed).predict(asked)
    require_agreement(refitted, by_weight, "refitter and fit differ", SOLVER_TOLERANCE)
    with during("under weights that are not whole"):
        member(counts * 0.7, rows.seed).predict(asked)


@check(
    "likelihood",
    "where it declares a likelihood, AIC can be computed",
    fix="Return Facts(dof=...) from the model's facts(), and for classes declare "
    'output="probabilities". Or leave Traits(likelihood=False).',
)
def likelihood(subject: Subject) -> None:
    if not (fits := [fit for fit in plain_fits(subject) if fit.family.traits().likelihood]):
        raise Skip("it does not declare a likelihood")
    for fit in fits:
        with during(fit.where):
            if fit.model.classes and fit.family.traits().output != "probabilities":
                raise Fault("a likelihood of classes needs probabilities")
            dof = fit.model.facts().dof
            if dof is None or not 0 <= dof < math.inf:
                raise Fault(f"its degrees of freedom are {dof}")


@check(
    "coefficients",
    "where it declares coefficients, its equation gives its predictions",
    fix="Return a LinearModel whose coefficients() are in the units of rows.x. A step that changes "
    "a column must say so in explain. Or leave coefficients=False in its traits.",
)
def coefficients(subject: Subject) -> None:
    if not (fits := [fit for fit in plain_fits(subject) if has_coefficients(fit.family)]):
        raise Skip("it does not declare coefficients")
    for fit in fits:
        with during(fit.where):
            _equation_predicts(fit)


def _equation_predicts(fit: PlainFit) -> None:
    rows = fit.parts[0]
    unpacked = unpack(fit.model, rows)
    if not isinstance(unpacked.model, LinearModel):
        raise Fault("it declares coefficients, but fits no LinearModel")
    try:
        equation = explained(unpacked)
    except NotApplicable:
        return
    places = {(term.name, term.level): i for i, term in enumerate(Term.of(rows.columns))}
    terms = [(term.name, term.level) for term in equation.terms]
    if equation.notes or not set(terms) <= set(places):
        # An equation with notes or new columns cannot be evaluated here, so it is not checked.
        return
    x = rows.x[~np.isnan(rows.x).any(axis=1)]
    limits = np.reshape([term.limits or (-np.inf, np.inf) for term in equation.terms], (-1, 2))
    sums = x[:, [places[term] for term in terms]].clip(*limits.T) @ equation.slopes.T
    sums += equation.intercepts
    ours = (
        np.exp(sums - np.logaddexp.reduce(sums, 1, keepdims=True)) if rows.classes else sums[:, 0]
    )
    ours = np.exp(ours) if fit.family.traits().log_link and not rows.classes else ours
    require_agreement(ours, fit.model.predict(x), "equation and model differ", SOLVER_TOLERANCE)
