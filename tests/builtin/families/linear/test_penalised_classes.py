"""`lasso` and `spline` under log-loss."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.interpolate import BSpline
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from tui_eval_builtin.families.linear import Lasso, Logistic, Spline

from tests.builtin.families.linear.awkward import FAULTS, awkward
from tests.samples import dataset_of, generated, rows_of
from tui_eval._core.models.fitting import fit_models
from tui_eval.api import fit_model


@pytest.mark.parametrize("classes", [2, 3])
def test_lasso_agrees_with_scikit_learn(classes):
    rows = rows_of(generated(rows=80, columns=6, classes=classes, noise=3))
    z = scale(rows.x)
    peer = LogisticRegression(C=1 / (0.05 * 80), l1_ratio=1, solver="saga", tol=1e-9, max_iter=9999)
    peer.fit(z, rows.y)
    model = fit_model(Lasso(alpha=0.05), rows)
    np.testing.assert_allclose(model.predict(rows.x), peer.predict_proba(z), atol=1e-5)
    assert model.facts().dof == classes - 1 + np.count_nonzero(peer.coef_) < 1 + peer.coef_.size


@pytest.mark.slow
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("fault", FAULTS)
def test_lasso_meets_the_conditions_of_its_minimum(fault, classes):
    rows, alphas = rows_of(awkward(fault, classes)), (0.1, 1e-3, 0.02)
    models = fit_models([Lasso(alpha=alpha) for alpha in alphas], rows)
    z = models.models.scaling.apply(rows.x)
    for alpha, p, w in zip(alphas, models.predict(rows.x), models.models.slopes, strict=True):
        residuals = np.eye(classes)[rows.y] - p
        pull = residuals.T @ z / len(z)
        np.testing.assert_allclose(residuals.mean(axis=0), 0, atol=1e-7)
        np.testing.assert_allclose(pull[w != 0], alpha * np.sign(w[w != 0]), atol=1e-7)
        assert np.abs(pull).max() < alpha + 1e-7


def test_lasso_finds_the_few_columns_of_a_wide_table():
    x = np.random.default_rng(0).normal(size=(120, 2_000))
    rows = rows_of(dataset_of(x, x[:, 7] - x[:, 1_500] > 0, 2))
    slopes = Lasso.fit_grid([Lasso(alpha=0.2)], rows).slopes
    assert np.flatnonzero(slopes[0, 1]).tolist() == [7, 1_500]


@pytest.mark.parametrize(("penalty", "derivative"), [("second", 2), ("first", 1), ("weights", 0)])
def test_a_spline_minimises_the_summed_log_loss_plus_its_roughness(penalty, derivative):
    rng = np.random.default_rng(0)
    x = np.r_[0, 5, rng.uniform(0, 5, 148)]
    y = rng.random(150) < expit(2 * np.sin(2 * x))
    basis = BSpline(np.r_[0, 0, 0, np.linspace(0, 5, 6), 5, 5, 5], np.eye(8), 3)
    slopes = basis((np.arange(5_000) + 0.5) / 1_000, derivative)
    rough = slopes.T @ slopes / 1_000 if derivative else np.eye(8) - 1 / 8
    design, w = basis(x), np.zeros(8)
    for _ in range(15):
        p = expit(design @ w)
        information = design.T * (p * (1 - p)) @ design
        hessian = information + 2 * 0.1 * rough
        w -= np.linalg.solve(hessian, design.T @ (p - y) + 2 * 0.1 * rough @ w)
    model = fit_model(Spline(basis=8, penalty=penalty, nu=0.1), rows_of(dataset_of(x, y, 2)))
    np.testing.assert_allclose(model.predict(x[:, None])[:, 1], p, atol=2e-4)
    dof = np.trace(np.linalg.solve(hessian, information))
    assert model.facts().dof == pytest.approx(dof, abs=1e-2)
    assert model.facts().converged


def test_a_stiff_spline_of_many_classes_is_logistic_regression():
    rows = rows_of(generated(rows=150, classes=3, noise=3))
    stiff, line = (fit_model(f, rows) for f in (Spline(basis=6, nu=1e9), Logistic(c=np.inf)))
    np.testing.assert_allclose(stiff.predict(rows.x), line.predict(rows.x), atol=2e-4)


def test_a_spline_whose_free_terms_separate_the_classes_has_not_converged():
    rows = rows_of(generated(classes=2, noise=0))
    assert not fit_model(Spline(basis=5), rows).facts().converged
    assert fit_model(Spline(basis=5, penalty="first"), rows).facts().converged


@pytest.mark.parametrize("classes", [0, 2])
def test_a_scaled_spline_is_that_of_features_from_0_to_1(classes):
    data = generated(classes=classes, noise=3)
    unit = (data.x - data.x.min(axis=0)) / np.ptp(data.x, axis=0)
    mixed = data.x * [1e4, 1, 1e-3]
    scaled = fit_model(Spline(basis=6, nu=0.01, scale=True), rows_of(replace(data, x=mixed)))
    plain = fit_model(Spline(basis=6, nu=0.01), rows_of(replace(data, x=unit)))
    np.testing.assert_allclose(scaled.predict(mixed), plain.predict(unit), atol=1e-6)


def test_a_scaled_spline_shrinks_the_levels_too():
    rows = rows_of(awkward("categories"))
    predicted = fit_model(Spline(penalty="first", nu=1e9, scale=True), rows).predict(rows.x)
    np.testing.assert_allclose(predicted, rows.y.mean(), atol=1e-5)


@pytest.mark.parametrize(
    "grid", [[Logistic(), Logistic(c=9)], [Spline(basis=4), Spline(basis=4, nu=9)]]
)
def test_a_saved_grid_keeps_its_facts_and_not_its_rows(grid):
    rows = rows_of(generated(2_000, classes=2))
    models = fit_models(grid, rows)
    saved = pickle.dumps(models)
    assert len(saved) < rows.y.nbytes / 2
    assert pickle.loads(saved).facts(1).dof == pytest.approx(fit_model(grid[1], rows).facts().dof)
