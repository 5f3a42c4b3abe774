"""Splines and radial basis functions, against their definitions."""

import numpy as np
import pytest
from scipy.interpolate import BSpline
from scipy.linalg import block_diag
from sklearn import linear_model
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.preprocessing import scale
from tui_eval_builtin.families.linear import Linear, Rbf, Spline

from tests.samples import dataset_of, generated, rows_of
from tui_eval._core.data.dataset import Feature


def bsplines(x, basis, penalty):
    """SciPy's clamped B-splines, and their penalty by Gauss's quadrature."""
    edges = np.linspace(x.min(), x.max(), basis - 2)
    splines = BSpline(np.r_[[edges[0]] * 3, edges, [edges[-1]] * 3], np.eye(basis), 3)
    if penalty == "weights":
        return splines(x), np.eye(basis)
    nodes, weights = np.polynomial.legendre.leggauss(4)
    half = (edges[1] - edges[0]) / 2
    slopes = splines((edges[:-1, None] + half * (nodes + 1)).ravel(), 1 + (penalty == "second"))
    return splines(x), slopes.T * np.tile(weights * half, basis - 3) @ slopes


@pytest.mark.parametrize("penalty", ["second", "first", "weights"])
@pytest.mark.parametrize(("basis", "nu"), [(4, 0.5), (12, 0.01), (12, 30)])
def test_spline_solves_the_penalised_equations_in_each_features_units(basis, nu, penalty):
    rng = np.random.default_rng(0)
    x, levels = rng.uniform(size=(70, 2)) * [2, 15], np.eye(3)[rng.integers(3, size=70)]
    y = np.sin(3 * x[:, 0]) + np.sqrt(x[:, 1]) + levels[:, 0] + rng.normal(0, 0.2, 70)
    designs, penalties = zip(*(bsplines(column, basis, penalty) for column in x.T), strict=True)
    design = np.column_stack([np.ones(70), *designs, levels])
    matrix = block_diag(0, *penalties, np.eye(3) * (penalty == "weights"))
    hat = design @ np.linalg.pinv(design.T @ design + nu * matrix, rcond=1e-12) @ design.T

    features = (Feature("a"), Feature("b"), Feature("c", tuple("xyz")))
    rows = rows_of(dataset_of(np.hstack([x, levels]), y, features=features))
    model = Spline(basis=basis, penalty=penalty, nu=nu).fit(rows)
    np.testing.assert_allclose(model.predict(rows.x), hat @ y, atol=1e-8)
    assert model.facts().dof == pytest.approx(np.trace(hat))


def test_a_huge_penalty_leaves_the_least_squares_plane():
    rows = rows_of(generated())
    model = Spline(nu=1e30).fit(rows)
    np.testing.assert_allclose(model.predict(rows.x), Linear().fit(rows).predict(rows.x))
    assert model.facts().dof == pytest.approx(4)


def test_no_penalty_and_more_splines_than_rows_interpolates():
    rows = rows_of(dataset_of(np.arange(9.0), np.arange(9) % 3))
    model = Spline(basis=30, nu=0).fit(rows)
    np.testing.assert_allclose(model.predict(rows.x), rows.y, atol=1e-9)
    assert model.facts().dof == pytest.approx(9)


def test_a_spline_is_constant_beyond_the_training_range():
    rows = rows_of(generated(columns=1))
    model, ends = Spline().fit(rows), np.array([[rows.x.min()], [rows.x.max()]])
    np.testing.assert_allclose(model.predict(ends + np.array([[-5], [5]])), model.predict(ends))


def test_a_spline_with_too_many_coefficients_says_what_to_do():
    with pytest.raises(ValueError, match=r"5,000 coefficients.*lower basis"):
        Spline(basis=1000).fit(rows_of(generated(columns=5)))


def test_rbf_is_ridge_on_gaussian_units_at_k_means_centres():
    rows = rows_of(generated(80, 2), seed=3)
    z = scale(rows.x)
    centres = KMeans(7, n_init=1, random_state=3).fit(z).cluster_centers_
    sigma = 1.5 * np.sort(euclidean_distances(centres))[:, 1].mean()
    units = scale(rbf_kernel(z, centres, gamma=0.5 / sigma**2))
    expected = linear_model.Ridge(0.3).fit(units, rows.y).predict(units)
    model = Rbf(centres=7, width=1.5, alpha=0.3).fit(rows)
    np.testing.assert_allclose(model.predict(rows.x), expected, atol=1e-8)


@pytest.mark.parametrize("placement", ["k-means", "random"])
def test_rbf_with_a_centre_for_every_distinct_row_interpolates(placement):
    rows = rows_of(generated(12, 2), counts=[2] * 12).repeated()
    model = Rbf(centres=50, width=0.5, alpha=0, placement=placement).fit(rows)
    np.testing.assert_allclose(model.predict(rows.x), rows.y, atol=1e-8)


def test_random_centres_follow_the_seed():
    family, dataset = Rbf(centres=5, placement="random"), generated()
    first, again, other = (
        family.fit(rows_of(dataset, seed=seed)).predict(dataset.x) for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)
