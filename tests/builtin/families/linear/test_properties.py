"""What holds for every linear family."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from tui_eval_builtin.families import linear

from tests.builtin.families.linear.awkward import FAULTS, awkward
from tests.samples import block_of, dataset_of, generated, rows_of
from tui_eval._core.models.fitting import fit_models
from tui_eval._engine.plan.plan import data_shape
from tui_eval._host.loading import load_plugins
from tui_eval._host.specs import build_grid
from tui_eval.api import LeaveOneOut, fit_model, refit

GRIDS = {
    "linear": [linear.Linear()],
    "ridge": [linear.Ridge(alpha=alpha) for alpha in (3, 0, 100)],
    "lasso": [linear.Lasso(alpha=alpha) for alpha in (0.1, 0.001, 1)],
    "polynomial": [linear.Polynomial(degree=degree) for degree in (2, 1, 0)],
    "spline": [linear.Spline(basis=6, penalty="weights", nu=nu) for nu in (1, 0.1)],
    "rbf": [linear.Rbf(centres=c, width=w) for c, w in ((4, 1), (1, 2), (4, 2))],
    "subset": [linear.Subset(size=size) for size in (2, 1, 4)],
    "logistic": [linear.Logistic(c=c) for c in (1, math.inf, 0.01)],
    "lda": [linear.Lda()],
    "pls": [linear.Pls(size=size) for size in (2, 1, 9)],
    "kernel": [linear.Kernel(width=w, alpha=a) for w, a in ((1, 1), (2, 1), (1, 0.1))],
    "kernel for classes": [linear.Kernel(alpha=alpha) for alpha in (1, 0.1)],
    "lasso for classes": [linear.Lasso(alpha=alpha) for alpha in (0.02, 0.1)],
    "spline for classes": [
        linear.Spline(basis=5, penalty="first", scale=True, nu=n) for n in (1, 9)
    ],
}
pytestmark = pytest.mark.parametrize("name", GRIDS)


def classes_for(name):
    return 3 if name in ("logistic", "lda") or name.endswith("for classes") else 0


def predictions(name, rows, x):
    return fit_models(GRIDS[name], rows).predict(x)


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_candidate_does_not_depend_on_its_grid(name, fault):
    rows = rows_of(awkward(fault, classes_for(name)))
    together, alone = (fit_models(GRIDS[name], rows, plainly=each) for each in (False, True))
    np.testing.assert_allclose(together.predict(rows.x), alone.predict(rows.x), atol=1e-7)
    for place in range(len(GRIDS[name])):
        assert together.facts(place).dof == pytest.approx(alone.facts(place).dof)


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["clean", "collinear", "wide"])
def test_units_and_offsets_change_nothing(name, fault):
    dataset = awkward(fault, classes_for(name))
    # On this lattice the offset rounds nothing.
    x = np.round(dataset.x * 2**12) / 2**12
    moved = x.copy()
    moved[:, 0] *= 1e14
    moved[:, 1] += 2.0**38
    moved[:, -1] *= 2.0**-60
    plain, rescaled = (predictions(name, rows_of(replace(dataset, x=v)), v) for v in (x, moved))
    np.testing.assert_allclose(rescaled, plain, atol=1e-6)


@pytest.mark.parametrize("fault", ["clean", "all"])
def test_whole_weights_equal_repeated_rows(name, fault):
    dataset = awkward(fault, classes_for(name))
    rows = rows_of(dataset, np.random.default_rng(0).integers(4, size=len(dataset)))
    np.testing.assert_allclose(
        predictions(name, rows, rows.x), predictions(name, rows.repeated(), rows.x), atol=1e-6
    )


def test_a_column_that_is_constant_in_training_is_ignored(name):
    dataset = generated(classes=classes_for(name))
    wider = dataset_of(np.c_[dataset.x, np.full(60, 0.1)], dataset.y, classes_for(name))
    np.testing.assert_allclose(
        predictions(name, rows_of(wider), np.c_[dataset.x, np.arange(60)]),
        predictions(name, rows_of(dataset), dataset.x),
        atol=1e-7,
    )


def test_constant_columns_alone_predict_the_mean_or_the_class_shares(name):
    y, classes = np.array([0, 1, 1, 2, 2, 2]), classes_for(name)
    predicted = predictions(name, rows_of(dataset_of(np.ones((6, 2)), y, classes)), np.eye(2))
    expected = np.bincount(y) / 6 if classes else y.mean()
    np.testing.assert_allclose(predicted, np.broadcast_to(expected, predicted.shape), atol=1e-8)


def test_a_level_seen_only_in_held_out_rows_is_predicted(name):
    block = block_of(awkward("categories", classes_for(name)), LeaveOneOut())
    for row_with_its_own_level in (3, 20):
        assert np.abs(refit(GRIDS[name], block, row_with_its_own_level)).max() < 20


def test_one_training_row_predicts_its_own_target(name):
    dataset = generated(classes=classes_for(name))
    predicted = predictions(name, rows_of(dataset, np.arange(60) == 0), dataset.x)
    expected = np.eye(3)[dataset.y[0]] if classes_for(name) else dataset.y[0]
    np.testing.assert_allclose(predicted, np.broadcast_to(expected, predicted.shape))


def test_a_saved_model_holds_no_copy_of_the_rows(name):
    rows = rows_of(generated(2_000, classes=classes_for(name)))
    model = fit_model(linear.Kernel(centres=20) if "kernel" in name else GRIDS[name][0], rows)
    saved = pickle.dumps(model)
    assert len(saved) < rows.y.nbytes / 2
    np.testing.assert_array_equal(pickle.loads(saved).predict(rows.x), model.predict(rows.x))


@pytest.mark.slow
@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_the_default_grid_fits_well_in_any_units(name, unit):
    dataset = generated(150, 2, classes_for(name), noise=0.1)
    y = dataset.y if dataset.classes else dataset.y / unit
    dataset = replace(dataset, x=dataset.x * unit, y=y)
    grid = [
        each.instance for each in build_grid(name.split()[0], load_plugins(), data_shape(dataset))
    ]
    models = fit_models(grid, rows_of(dataset))
    predicted = models.predict(dataset.x)
    if dataset.classes:
        errors = np.mean(predicted.argmax(axis=-1) != y, axis=1)
    else:
        errors = np.mean((predicted - y) ** 2, axis=1) / y.var()
    assert errors.min() < 0.12
    dof = [models.facts(place).dof for place in range(len(grid))]
    if name.split()[0] in ("ridge", "lasso", "spline", "logistic"):
        assert max(dof) > 2 * min(dof)
