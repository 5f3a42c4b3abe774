import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from tui_eval_builtin.families.nonlinear.tree import Tree

from tests.builtin.families.nonlinear.tied_tables import awkward, with_gaps_filled
from tests.samples import dataset_of, generated, rows_of
from tui_eval.api import fit_model, member_fitter


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize(("depth", "min_leaf"), [(1, 1), (3, 1), (4, 25)])
def test_a_tree_agrees_with_scikit_learn(classes, depth, min_leaf):
    data = generated(rows=600, columns=4, classes=classes, noise=2)
    kind = DecisionTreeClassifier if classes else DecisionTreeRegressor
    peer = kind(max_depth=depth, min_samples_leaf=min_leaf, random_state=0).fit(data.x, data.y)
    ours = fit_model(Tree(depth=depth, min_leaf=min_leaf), rows_of(data)).predict(data.x)
    np.testing.assert_allclose(ours, (peer.predict_proba if classes else peer.predict)(data.x))


@pytest.mark.parametrize("seed", range(4))
def test_a_deep_tree_on_tied_values_and_fractional_weights_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    x, y, weights = rng.integers(6, size=(300, 3)), rng.normal(size=300), rng.random(300)
    peer = DecisionTreeRegressor(max_depth=6).fit(x, y, weights)
    rows = rows_of(dataset_of(x, y)).reweighted(weights, seed=0)
    np.testing.assert_allclose(fit_model(Tree(depth=6), rows).predict(rows.x), peer.predict(x))


def test_a_full_tree_reproduces_distinct_rows():
    data = generated(rows=300)
    np.testing.assert_array_equal(fit_model(Tree(), rows_of(data)).predict(data.x), data.y)


def test_a_cut_with_no_gain_is_still_made_so_that_xor_is_learnt():
    data = dataset_of([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], classes=2)
    assert fit_model(Tree(), rows_of(data)).predict(data.x)[:, 1].tolist() == [0, 1, 1, 0]


def test_equal_rows_with_different_classes_share_a_leaf():
    data = dataset_of([1, 1, 1, 1], [0, 1, 1, 1], classes=2)
    assert fit_model(Tree(), rows_of(data)).predict(data.x[:1]).tolist() == [[0.25, 0.75]]


@pytest.mark.parametrize("unit", [1, 0.1, 0.7, 1e-9, 3e14])
def test_a_value_halfway_between_two_sides_goes_left_in_any_unit(unit):
    model = fit_model(Tree(), rows_of(dataset_of([1 * unit, 5 * unit], [10, 20])))
    assert model.predict(np.array([[3 * unit], [3.001 * unit]])).tolist() == [10, 20]


def test_neighbouring_floats_are_told_apart():
    data = dataset_of([1e15, np.nextafter(1e15, np.inf)], [10, 20])
    assert fit_model(Tree(), rows_of(data)).predict(data.x).tolist() == [10, 20]


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("seed", range(6))
def test_refitting_sorted_rows_equals_the_plain_fit(seed, classes):
    rows, asked = with_gaps_filled(awkward(seed, classes))
    rng = np.random.default_rng(seed)
    weights = rng.poisson(1, len(rows)) * (rng.random(len(rows)) if seed % 2 else 1.0)
    tree = Tree(min_leaf=1 + seed // 3)
    np.testing.assert_allclose(
        member_fitter(tree, rows)(weights, seed).predict(asked),
        fit_model(tree, rows.reweighted(weights, seed=seed)).predict(asked),
    )


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("seed", range(6))
def test_stumps_under_many_weights_equal_the_plain_fits(seed, classes):
    rows, asked = with_gaps_filled(awkward(seed, classes))
    rng, stump = np.random.default_rng(seed), Tree(depth=1)
    fit = member_fitter(stump, rows)
    for spread in (0, 0.1, 1, 4):
        weights = rng.lognormal(sigma=spread, size=len(rows))
        expected = fit_model(stump, rows.reweighted(weights, seed=seed)).predict(asked)
        np.testing.assert_allclose(fit(weights, seed).predict(asked), expected, atol=1e-12)
