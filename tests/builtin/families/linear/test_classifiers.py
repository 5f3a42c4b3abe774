"""Logistic regression and discriminant analysis, against peers and their definitions."""

import math

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from tui_eval_builtin.families.linear import Lda, Logistic
from tui_eval_builtin.families.linear.solvers import logistic_fit, newton

from tests.samples import dataset_of, generated, rows_of
from tui_eval.api import DataShape


def peer_probabilities(rows, c):
    peer = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-12)
    return peer.fit(scale(rows.x), rows.y).predict_proba(scale(rows.x))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("shape", "c"), [((90, 4), 0.01), ((90, 4), 1e4), ((20, 30), 100)])
def test_logistic_equals_scikit_learns(shape, c, classes):
    rows = rows_of(generated(*shape, classes, noise=2))
    model = Logistic(c=c).fit(rows)
    np.testing.assert_allclose(model.predict(rows.x), peer_probabilities(rows, c), atol=1e-7)
    assert model.facts().converged


def test_logistic_needs_no_hessian_when_it_would_be_too_large(monkeypatch):
    for module in (newton, logistic_fit):
        monkeypatch.setattr(module, "LARGEST_HESSIAN", 0)
    rows = rows_of(generated(80, 10, classes=3))
    model = Logistic(c=10).fit(rows)
    np.testing.assert_allclose(model.predict(rows.x), peer_probabilities(rows, 10), atol=1e-6)
    assert model.facts().dof is None


@pytest.mark.parametrize("classes", [2, 3])
def test_no_penalty_reproduces_the_shares_in_each_cell_and_counts_the_rank(classes):
    counts = np.array([[5, 2, 3], [1, 6, 4]])[:, :classes]
    cell, label = (np.repeat(index.ravel(), counts.ravel()) for index in np.indices(counts.shape))
    model = Logistic(c=math.inf).fit(rows_of(dataset_of(np.c_[cell, 3 * cell], label, classes)))
    shares = counts / counts.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(model.predict(np.array([[0.0, 0], [1, 3]])), shares, atol=1e-8)
    assert (model.facts().dof, model.facts().converged) == (2 * (classes - 1), True)


def test_penalised_logistic_counts_the_trace_of_its_hat_matrix():
    rows = rows_of(generated(classes=2))
    design = np.column_stack([np.ones(len(rows)), scale(rows.x)])
    information = design.T * peer_probabilities(rows, 0.2).prod(axis=1) @ design
    trace = np.trace(np.linalg.solve(information + np.diag([0, 5, 5, 5]), information))
    assert Logistic(c=0.2).fit(rows).facts().dof == pytest.approx(trace)


@pytest.mark.parametrize("classes", [2, 3])
def test_separable_classes_stop_and_say_so(classes):
    rows = rows_of(generated(classes=classes, noise=0))
    models = Logistic.fit_grid([Logistic(c=math.inf), Logistic(c=1e4)], rows)
    assert [models.facts(place).converged for place in (0, 1)] == [False, True]
    np.testing.assert_allclose(models.predict(rows.x)[0], np.eye(classes)[rows.y], atol=1e-3)


def test_one_level_that_holds_a_single_class_is_separation_too():
    dataset = generated(200, classes=2, noise=3)
    flag = np.isin(np.arange(200), np.flatnonzero(dataset.y)[:3])
    rows = rows_of(dataset_of(np.c_[dataset.x, flag], dataset.y, 2))
    assert not Logistic(c=math.inf).fit(rows).facts().converged


@pytest.mark.parametrize("classes", [2, 4])
def test_lda_is_bayes_rule_with_the_pooled_covariance(classes):
    rows = rows_of(generated(70, 2, classes)).take(np.arange(41))
    means = np.array([rows.x[rows.y == k].mean(axis=0) for k in range(classes)])
    centred = rows.x - means[rows.y]
    pooled = centred.T @ centred / (41 - classes)
    densities = np.array([multivariate_normal(mean, pooled).logpdf(rows.x) for mean in means]).T
    expected = softmax(densities + np.log(np.bincount(rows.y)), axis=1)
    np.testing.assert_allclose(Lda().fit(rows).predict(rows.x), expected, atol=1e-10)


def test_lda_uses_a_column_that_is_constant_within_each_class():
    dataset = generated(classes=2, noise=50)
    rows = rows_of(dataset_of(np.c_[dataset.x, dataset.y], dataset.y, 2))
    np.testing.assert_allclose(Lda().fit(rows).predict(rows.x)[:, 1], rows.y, atol=1e-9)


@pytest.mark.parametrize("family", [Logistic(), Lda()])
def test_a_class_that_training_lacks_keeps_its_column(family):
    two = generated(classes=2)
    predicted = family.fit(rows_of(dataset_of(two.x, 2 * two.y, 3))).predict(two.x)
    np.testing.assert_allclose(predicted[:, [0, 2]], family.fit(rows_of(two)).predict(two.x))
    assert not predicted[:, 1].any()


@pytest.mark.parametrize("family", [Logistic(), Lda()])
def test_only_two_classes_have_a_vc_dimension(family):
    facts = [family.fit(rows_of(generated(columns=5, classes=k))).facts() for k in (2, 3)]
    assert [each.vc_dimension for each in facts] == [6, None]


@pytest.mark.parametrize(("classes", "values"), [(2, 13), (10, 7)])
def test_the_default_logistic_grid_is_coarser_with_many_coefficients(classes, values):
    shape = DataShape(
        rows=1797, columns=61, classes=classes, ranges=np.ones(61), target_deviation=1
    )
    assert Logistic.default_grid(shape) == f"c=log(1e-4,1e2,{values})"
