"""Least squares, ridge, lasso, polynomials and subsets, against peers and plain loops."""

from itertools import combinations

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler, scale
from tui_eval_builtin.families.linear import Lasso, Linear, Polynomial, Ridge, Subset
from tui_eval_builtin.families.linear.algebra import moments
from tui_eval_builtin.families.linear.solvers import subset_search

from tests.builtin.families.linear.awkward import awkward
from tests.samples import dataset_of, generated, rows_of


def correlated(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, columns)) + 2 * rng.normal(size=(rows, 2)) @ rng.normal(
        size=(2, columns)
    )
    return rows_of(dataset_of(x, x @ rng.normal(size=columns) + 3 * rng.normal(size=rows)))


def assert_predicts_like(family, peer, rows, tolerance=1e-8):
    new = rows.x[:9] + np.random.default_rng(9).normal(0, 0.3, rows.x[:9].shape)
    expected = make_pipeline(StandardScaler(), *peer).fit(rows.x, rows.y).predict(new)
    np.testing.assert_allclose(family.fit(rows).predict(new), expected, tolerance, tolerance)


def least_rss(x, y):
    design = np.column_stack([np.ones(len(y)), x])
    return np.sum((y - design @ np.linalg.lstsq(design, y, rcond=1e-10)[0]) ** 2)


each_shape = pytest.mark.parametrize("shape", [(50, 8), (15, 40)], ids=["tall", "wide"])


@each_shape
def test_linear_is_the_shortest_least_squares_fit(shape):
    assert_predicts_like(Linear(), [linear_model.LinearRegression()], correlated(*shape))


@each_shape
@pytest.mark.parametrize("alpha", [1e-3, 30])
def test_ridge_equals_scikit_learns(shape, alpha):
    assert_predicts_like(Ridge(alpha=alpha), [linear_model.Ridge(alpha)], correlated(*shape))


def test_ridge_counts_the_trace_of_its_hat_matrix_and_the_intercept():
    rows = correlated(30, 6)
    z = scale(rows.x)
    trace = np.trace(z @ np.linalg.solve(z.T @ z + 7 * np.eye(6), z.T))
    assert Ridge(alpha=7).fit(rows).facts().dof == pytest.approx(1 + trace)


@each_shape
@pytest.mark.parametrize("alpha", [0.03, 0.5, 100])
def test_lasso_equals_coordinate_descent(shape, alpha):
    rows, peer = correlated(*shape), linear_model.Lasso(alpha, tol=1e-13, max_iter=10**6)
    assert_predicts_like(Lasso(alpha=alpha), [peer], rows, 1e-7)
    assert Lasso(alpha=alpha).fit(rows).facts().dof == 1 + np.count_nonzero(peer.coef_)


@pytest.mark.parametrize("seed", range(12))
def test_lasso_is_optimal_on_columns_full_of_ties(seed):
    rng = np.random.default_rng(seed)
    bits = rng.integers(2, size=(10 + 3 * seed, 12))
    x = np.hstack([bits, 1 - bits[:, :3], np.eye(5)[rng.integers(5, size=len(bits))]])
    rows = rows_of(dataset_of(x, bits[:, :4].sum(axis=1) + rng.integers(2, size=len(x))))
    alphas = np.logspace(-4, 0, 9)
    models = Lasso.fit_grid([Lasso(alpha=alpha) for alpha in alphas], rows)
    pulls = (rows.y - models.predict(rows.x)) @ scale(rows.x) / len(x) / alphas[:, None]
    active = models.slopes != 0
    assert np.abs(pulls).max() < 1 + 1e-6
    np.testing.assert_allclose(pulls[active], np.sign(models.slopes[active]), atol=1e-6)


@pytest.mark.parametrize(("columns", "degree"), [(1, 7), (3, 3)])
def test_polynomial_equals_least_squares_on_all_monomials(columns, degree):
    peer = [PolynomialFeatures(degree), linear_model.LinearRegression(tol=1e-14)]
    assert_predicts_like(Polynomial(degree=degree), peer, correlated(80, columns), 1e-7)


def test_polynomial_recovers_degree_25_exactly():
    x = np.linspace(1000, 1002, 200)
    wave = np.polynomial.Chebyshev.basis(25, domain=[1000, 1002])
    model = Polynomial(degree=25).fit(rows_of(dataset_of(x, wave(x))))
    between = x[1:] - 0.003
    np.testing.assert_allclose(model.predict(between[:, None]), wave(between), atol=1e-8)


@pytest.mark.parametrize("fault", ["categories", "collinear", "constant", "wide"])
def test_polynomial_counts_only_the_terms_that_add_something(fault):
    rows = rows_of(awkward(fault))
    design = PolynomialFeatures(2).fit_transform(rows.x)
    model = Polynomial(degree=2).fit(rows)
    assert model.facts().dof == np.linalg.matrix_rank(design)
    rss = np.sum((rows.y - model.predict(rows.x)) ** 2)
    assert rss == pytest.approx(least_rss(design, rows.y), abs=1e-9)


def test_a_polynomial_with_too_many_terms_says_what_to_do():
    with pytest.raises(ValueError, match=r"degree 3 in 40 columns .* lower the degree"):
        Polynomial(degree=30).fit(rows_of(generated(50, 40)))


@pytest.mark.parametrize("family", [Linear(), Ridge(alpha=0), Subset(size=9), Lasso(alpha=0)])
def test_collinear_columns_count_as_their_rank(family):
    dataset = generated(40, 3)
    x = np.column_stack([dataset.x, dataset.x @ [1, -2, 0], dataset.x[:, 0], np.ones(40)])
    assert family.fit(rows_of(dataset_of(x, dataset.y))).facts().dof == 4


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["tall", "wide", "collinear"])
def test_subset_equals_trying_every_subset(kind, seed, monkeypatch):
    monkeypatch.setattr(subset_search, "CACHE_CELLS", 100)
    rows = correlated(7 if kind == "wide" else 30, 9, seed)
    if kind == "collinear":
        rows = rows_of(dataset_of(np.c_[rows.x[:, :7], rows.x[:, :2] @ [[1, 2], [1, 0]]], rows.y))
    best = [
        min(least_rss(rows.x[:, kept], rows.y) for kept in combinations(range(9), size))
        for size in range(10)
    ]
    for sizes in (range(10), [3], [5, 2]):
        predicted = Subset.fit_grid([Subset(size=size) for size in sizes], rows).predict(rows.x)
        rss = np.sum((predicted - rows.y) ** 2, axis=1)
        np.testing.assert_allclose(rss, np.take(best, sizes), rtol=1e-9, atol=1e-9)


def test_subset_finds_a_pair_that_is_useless_apart_among_forty_columns():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(100, 40)), rng.normal(size=100)
    x[:, 31] = x[:, 17] + 0.01 * y
    model = Subset(size=2).fit(rows_of(dataset_of(x, y)))
    np.testing.assert_allclose(model.predict(x), y, atol=1e-9)


def test_a_search_that_is_too_long_or_too_wide_says_what_to_do(monkeypatch):
    with pytest.raises(ValueError, match=r"at most 200 columns.*use lasso"):
        Subset().fit(correlated(20, 201))
    monkeypatch.setattr(subset_search, "_MOST_WORK", 1000)
    with pytest.raises(ValueError, match="too long; lower size"):
        Subset(size=8).fit(correlated(40, 16))


@pytest.mark.parametrize("family", [Ridge(), Polynomial(), Subset()])
def test_working_a_few_rows_at_a_time_changes_nothing(family, monkeypatch):
    rows = correlated(300, 4)
    whole = family.fit(rows).predict(rows.x)
    monkeypatch.setattr(moments, "CACHE_CELLS", 1)
    np.testing.assert_allclose(family.fit(rows).predict(rows.x), whole, rtol=1e-9)


@pytest.mark.slow
def test_lasso_on_a_wide_table_finds_a_column_that_only_helps_beside_another():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(30, 600))
    y = rng.normal(size=30)
    y -= x[:, 1] * np.polyfit(x[:, 1], y, 1)[0]
    x[:, 0] = y + x[:, 1]
    z, alphas = (x - x.mean(axis=0)) / x.std(axis=0), [0.01, 0.2]
    slopes = Lasso.fit_grid([Lasso(alpha=a) for a in alphas], rows_of(dataset_of(x, y))).slopes
    for alpha, ours in zip(alphas, slopes, strict=True):
        expected = linear_model.Lasso(alpha, tol=1e-12, max_iter=100_000).fit(z, y).coef_
        np.testing.assert_allclose(ours, expected, atol=1e-7)
    assert slopes[0, 1] < -0.5
