from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.samples import dataset_of, generated
from tests.studies import plan_of
from tui_eval._engine.plan.defaults.portfolio import Portfolio
from tui_eval._engine.plan.defaults.shape import TableShape

EFFORTS = ("quick", "standard", "thorough")


def specs_of(shape, effort="standard", **options):
    return [spec for specs in Portfolio(shape, effort, **options).rounds() for spec in specs]


@pytest.mark.slow
@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    rows=st.sampled_from([20, 150, 1_000, 5_000]),
    columns=st.sampled_from([1, 5, 120]),
    classes=st.sampled_from([0, 2, 9]),
    effort=st.sampled_from(EFFORTS),
)
def test_every_shape_gets_a_raced_blend_that_passes_planning(rows, columns, classes, effort):
    plan = plan_of(generated(rows, columns, classes), effort=effort)
    assert plan.races
    assert plan.study.models[0] == "blend"
    assert sum(plan.study.rounds) == len(plan.study.models) == len(set(plan.study.models))


def test_the_choice_depends_on_the_shape_and_not_on_the_values():
    first, second = (plan_of(generated(300, seed=seed, noise=seed)).study for seed in (0, 9))
    assert first == second


@pytest.mark.parametrize(
    ("target", "on_logs"),
    [(np.exp, True), (lambda z: np.exp(z) - 1, False), (lambda z: 100 + z, False)],
)
def test_only_a_positive_skewed_target_is_fitted_on_logs(target, on_logs):
    x, z = np.random.default_rng(0).normal(size=(2, 500))
    specs = specs_of(TableShape.of(dataset_of(x, target(z))))
    assert any(spec.startswith("log-target") for spec in specs) == on_logs


@pytest.mark.parametrize("rows", [100, 3_000, 50_000, 1_000_000])
def test_more_effort_tries_more_models(rows):
    quick, standard, thorough = (
        len(specs_of(TableShape(rows=rows, numbers=9), e)) for e in EFFORTS
    )
    assert quick < standard < thorough


def test_dates_and_many_levels_reach_every_member_through_a_step():
    plain = TableShape(rows=3_000, numbers=4)
    assert not any("calendar" in spec or "target-encode" in spec for spec in specs_of(plain))
    for spec in specs_of(replace(plain, has_dates=True, has_codes=True, levels=(900,))):
        assert "calendar" in spec
        assert "target-encode" in spec or "categories=order" in spec


@pytest.mark.parametrize(
    ("rows", "evaluator"),
    [(999, "kfold folds=10"), (5_000, "kfold folds=5"), (60_000, "kfold folds=10 enough=5000")],
)
def test_fewer_folds_are_scored_as_rows_grow(rows, evaluator):
    assert plan_of(generated(rows)).study.evaluators == (evaluator,)


def test_an_evaluator_that_cannot_race_or_blend_goes_without():
    plan = plan_of(generated(100), evaluators="bootstrap-632")
    assert (plan.races, "blend" in plan.study.models) == (False, False)
