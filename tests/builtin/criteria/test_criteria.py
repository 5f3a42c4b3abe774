from dataclasses import replace

import pytest
from tui_eval_builtin.criteria import (
    Aic,
    Bic,
    BicOnSquaredError,
    CorrectedAic,
    GeneralisedCrossValidation,
    MallowsCp,
    VapnikChervonenkis,
)

from tui_eval.api import CriterionContext, FitSummary, NotApplicable

# R's lm(dist ~ speed, cars): its residual sum of squares is 11353.52, on 48 degrees of freedom.
CARS = FitSummary(
    rows=50,
    classes=0,
    training_error=11353.52 / 50,
    dof=2,
    log_likelihood=-206.5784,
    vc_dimension=None,
)
PLANE = FitSummary(
    rows=40, classes=2, training_error=0.1, dof=3, log_likelihood=-10, vc_dimension=3
)


def score(criterion, fit, others=(), warned=None):
    codes = [] if warned is None else warned
    context = CriterionContext(confidence=0.95, warn=lambda code, _: codes.append(code))
    return criterion.prepare([fit, *others]).score(fit, context)


@pytest.mark.parametrize(
    ("criterion", "fit", "expected"),
    [
        (Aic(), CARS, 419.1569),
        (Bic(), CARS, 424.8929),
        (CorrectedAic(), CARS, 419.6786),
        (GeneralisedCrossValidation(), CARS, 246.3871),
        (MallowsCp(), CARS, 227.0704 + 18.9225),
        (MallowsCp(noise=100), CARS, 227.0704 + 8),
        (BicOnSquaredError(noise=100), CARS, 227.0704 + 15.6481),
        (Aic(), PLANE, 26),
        (Bic(), PLANE, 31.0666),
    ],
)
def test_worked_examples_come_out(criterion, fit, expected):
    assert score(criterion, fit) == pytest.approx(expected, abs=1e-3)


def test_the_noise_comes_from_the_most_flexible_fit_that_leaves_half_the_rows():
    flexible = replace(CARS, dof=25, training_error=50.0)
    interpolating = replace(CARS, dof=49, training_error=0.001)
    uncounted = replace(CARS, dof=None)
    found = score(MallowsCp(), CARS, [interpolating, flexible, uncounted])
    assert found == pytest.approx(score(MallowsCp(noise=100), CARS))


@pytest.mark.parametrize(
    ("criterion", "fit", "reason"),
    [
        (MallowsCp(), PLANE, "squared error"),
        (MallowsCp(), replace(CARS, dof=30), "noise="),
        (GeneralisedCrossValidation(), replace(CARS, dof=None), "parameters"),
        (GeneralisedCrossValidation(), replace(CARS, dof=50), "too many"),
        (Aic(), replace(CARS, log_likelihood=None), "likelihood"),
        (Aic(), replace(CARS, log_likelihood=float("inf")), "exact"),
        (Bic(), replace(CARS, dof=50), "too many"),
        (CorrectedAic(), replace(CARS, dof=48), "too many"),
        (VapnikChervonenkis(), CARS, "two classes"),
        (VapnikChervonenkis(), replace(PLANE, vc_dimension=None), "VC dimension"),
    ],
)
def test_a_criterion_says_why_it_does_not_apply(criterion, fit, reason):
    with pytest.raises(NotApplicable, match=reason):
        score(criterion, fit)


def test_the_vc_bound_warns_only_where_it_promises_nothing():
    warned = []
    assert score(VapnikChervonenkis(), replace(PLANE, rows=100_000), warned=warned) < 0.2
    assert not warned
    assert score(VapnikChervonenkis(), PLANE, warned=warned) == pytest.approx(1.96, abs=0.005)
    assert warned == ["vacuous-bound"]


def test_a_vc_dimension_of_as_many_as_the_rows_gets_only_the_warning():
    warned = []
    with pytest.raises(NotApplicable, match="no bound"):
        score(VapnikChervonenkis(), replace(PLANE, vc_dimension=40), warned=warned)
    assert warned == ["vacuous-bound"]
