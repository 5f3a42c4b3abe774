"""Each family's fit under a study's weights, held to a peer or to repeated rows."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.samples import dataset_of, generated, rows_of, with_info
from tests.spies import families, fitted
from tests.studies import Constant
from tui_eval._core.models.fitting import fit_model, fit_models
from tui_eval._core.splitting.block import Block
from tui_eval._engine.execution.fit_predict import predict_block
from tui_eval._engine.execution.job import Job, Outputs
from tui_eval.api import Ensemble, Family, Split, Traits

ROWS = 120
WEIGHTS = np.random.default_rng(1).lognormal(size=ROWS)
WEIGHTS /= WEIGHTS.mean()
NEW = np.random.default_rng(2).normal(size=(20, 3))


def weighted(classes=0, weights=WEIGHTS):
    return with_info(generated(ROWS, classes=classes), weights=weights)


def standardised(dataset):
    """The training and the new rows, by weighted means and deviations."""
    centre = np.average(dataset.x, axis=0, weights=WEIGHTS)
    scale = np.sqrt(np.average((dataset.x - centre) ** 2, axis=0, weights=WEIGHTS))
    return (dataset.x - centre) / scale, (NEW - centre) / scale


@pytest.mark.parametrize(
    ("spec", "classes"),
    [
        *((spec, 0) for spec in ("linear", "ridge alpha=9", "lasso alpha=0.2", "pls size=2")),
        *((spec, 0) for spec in ("subset size=2", "polynomial degree=2", "spline basis=6 nu=1")),
        *((spec, 0) for spec in ("kernel alpha=1", "tree depth=3", "pca size=2 | linear")),
        *((spec, 0) for spec in ("select size=1 | linear", "boosting size=5 base=linear")),
        *((spec, 3) for spec in ("logistic c=1", "lasso alpha=0.02", "lda", "naive-bayes")),
        ("huber", 0),
        ("spline basis=5 nu=1", 2),
        ("tree depth=3", 2),
        ("boosting size=5", 2),
    ],
)
def test_whole_weights_give_the_fit_of_repeated_rows(spec, classes):
    counts = np.resize([1, 4, 2, 1, 3], ROWS)
    dataset = generated(ROWS, classes=classes)
    by_weight = fitted(spec, with_info(dataset, weights=counts.astype(float)))[2](NEW)
    by_copies = fitted(spec, dataset.take(np.repeat(np.arange(ROWS), counts)))[2](NEW)
    assert_allclose(by_weight, by_copies, atol=1e-3 if classes else 1e-6)
    assert np.abs(by_weight - fitted(spec, dataset)[2](NEW)).max() > 5e-3


def test_ridge_and_logistic_agree_with_scikit_learn():
    from sklearn.linear_model import LogisticRegression, Ridge

    numbers, classes = weighted(), weighted(2)
    z, new = standardised(numbers)
    ridge = Ridge(alpha=9).fit(z, numbers.y, WEIGHTS)
    assert_allclose(fitted("ridge alpha=9", numbers)[2](NEW), ridge.predict(new))
    logistic = LogisticRegression(tol=1e-10).fit(z, classes.y, WEIGHTS)
    assert_allclose(fitted("logistic c=1", classes)[2](NEW), logistic.predict_proba(new), atol=1e-6)


@pytest.mark.parametrize("classes", [0, 3])
def test_neighbours_vote_by_their_weights(classes):
    dataset = weighted(classes)
    z, new = standardised(dataset)
    nearest = np.square(new[:, None] - z).sum(axis=2).argsort(axis=1)[:, :7]
    targets = np.eye(classes)[dataset.y] if classes else dataset.y
    expected = [np.average(targets[own], axis=0, weights=WEIGHTS[own]) for own in nearest]
    assert_allclose(fitted("knn k=7", dataset)[2](NEW), expected, atol=1e-12)


def test_a_support_vector_machine_agrees_with_scikit_learn():
    from sklearn.svm import SVC

    dataset = weighted(2)
    z, new = standardised(dataset)
    expected = SVC(gamma=1 / 3).fit(z, dataset.y, WEIGHTS).decision_function(new)
    assert_allclose(fitted("svm c=1", dataset)[2](NEW)[:, 1], expected, atol=5e-3)


def test_a_network_agrees_with_scikit_learn():
    from sklearn.neural_network import MLPClassifier

    dataset = weighted(2)
    z, new = standardised(dataset)
    options = {"activation": "tanh", "solver": "lbfgs", "tol": 1e-3, "random_state": 0}
    peer = MLPClassifier((3,), alpha=1, **options).fit(z.round(6), dataset.y, WEIGHTS)
    ours = fitted("mlp neurons=3 alpha=1", dataset)[2](NEW)
    assert_allclose(ours, peer.predict_proba(new), atol=1e-3)


def test_gradient_boosting_agrees_with_scikit_learn():
    from sklearn.ensemble import HistGradientBoostingClassifier

    dataset = weighted(2)
    peer = HistGradientBoostingClassifier(max_iter=5, max_depth=3, min_samples_leaf=5)
    expected = peer.fit(dataset.x, dataset.y, WEIGHTS).predict_proba(dataset.x)
    assert_allclose(fitted("gradient-boosting size=5", dataset)[2](dataset.x), expected, atol=1e-6)


@pytest.mark.slow
def test_lightgbm_agrees_with_its_python_package():
    import lightgbm

    dataset = weighted(2)
    dataset = replace(dataset, x=dataset.x + 10)
    rows = lightgbm.Dataset(dataset.x, dataset.y, weight=WEIGHTS)
    peer = lightgbm.train({"objective": "binary", "verbosity": -1, "num_threads": 1}, rows, 10)
    ours = fitted("lightgbm size=10", dataset)[2](dataset.x)
    assert_allclose(ours[:, 1], peer.predict(dataset.x), atol=1e-6)


def test_radial_units_are_placed_and_summed_by_weight():
    from scipy.spatial.distance import cdist
    from sklearn.cluster import KMeans
    from sklearn.linear_model import LinearRegression

    dataset = weighted()
    z, new = standardised(dataset)
    centres = KMeans(5, n_init=1, random_state=0).fit(z, sample_weight=WEIGHTS).cluster_centers_
    sigma = 2 * np.sort(cdist(centres, centres))[:, 1].mean()
    units, asked = (np.exp(-cdist(v, centres, "sqeuclidean") / (2 * sigma**2)) for v in (z, new))
    expected = LinearRegression().fit(units, dataset.y, WEIGHTS).predict(asked)
    assert_allclose(fitted("rbf centres=5 width=2 alpha=0", dataset)[2](NEW), expected, atol=1e-6)


def test_a_scikit_learn_estimator_is_given_the_weights():
    from sklearn.linear_model import Ridge

    dataset = weighted()
    expected = Ridge().fit(dataset.x, dataset.y, WEIGHTS).predict(NEW)
    assert_allclose(fitted("sklearn:sklearn.linear_model.Ridge", dataset)[2](NEW), expected)


@pytest.mark.parametrize(
    "spec",
    [
        "forest size=20",
        "extra-trees size=20",
        "bagging size=20",
        "svm c=1 centres=20",
        "sklearn:sklearn.neighbors.KNeighborsRegressor",
        "sklearn:sklearn.preprocessing.StandardScaler | linear",
    ],
)
def test_families_that_draw_rows_predict_as_they_do_from_repeated_rows(spec):
    """Heavy rows are 10 and light ones 0, whatever the features. Unweighted, the mean is 5."""
    heavy, x = np.arange(400) % 2 == 0, np.random.default_rng(0).normal(size=(800, 3))
    dataset = with_info(dataset_of(x[:400], 10.0 * heavy), weights=np.where(heavy, 1.9, 0.1))
    assert fitted(spec, dataset)[2](x[400:]).mean() == pytest.approx(9.5, abs=0.8)


@pytest.mark.parametrize("columns", [1, 3])
@pytest.mark.parametrize("folds", [4, 30])
@pytest.mark.parametrize(
    "spec",
    [
        *("linear", "ridge alpha=1,9", "lasso alpha=0.1", "pls size=1"),
        *("polynomial degree=1,2", "spline basis=5 nu=1", "knn k=1,4"),
    ],
)
def test_fast_routes_give_the_weighted_plain_fit(spec, folds, columns):
    dataset = with_info(generated(30, columns), weights=WEIGHTS[:30])
    grid, splits = (
        families(spec, dataset),
        [Split(test=np.arange(f, 30, folds)) for f in range(folds)],
    )
    block = Block(dataset, splits, range(folds), all_rows=False)
    job = Job(rows=None, grid=tuple(grid), splits=splits, seeds=range(folds), outputs=Outputs())
    fast = np.hstack([values for _, values in predict_block(block, job, lambda: None)])
    parts = map(block.prepared, range(folds))
    plain = np.hstack([fit_models(grid, rows, plainly=True).predict(x) for rows, x in parts])
    assert_allclose(fast, plain, atol=1e-7)


@dataclass(frozen=True)
class CountsRepeats(Family):
    """Takes weights for whole repeats, and has a route that knows only of the splits' counts."""

    def traits(self):
        return Traits(tasks=("regression",), weights=True)

    def fit(self, rows):
        return Constant(np.repeat(rows.y, rows.weights.astype(int)).mean())

    @classmethod
    def predict_splits(cls, grid, block):
        for split in range(len(block)):
            mean = np.average(block.y, weights=block.counts(split))
            yield np.full((len(grid), len(block.asked(split))), mean)


@dataclass(frozen=True, kw_only=True)
class CopiesTraits(Ensemble):
    def traits(self):
        return self.base.traits()

    def fit(self, rows):
        return Constant(rows.y.mean())


def test_a_family_that_declares_nothing_is_fitted_on_rows_drawn_by_weight():
    heavy = np.arange(400) % 2 == 0
    dataset = with_info(dataset_of(np.arange(400), 10.0 * heavy), weights=np.where(heavy, 1.9, 0.1))
    splits = [Split(test=np.arange(2))]
    job = Job(rows=None, grid=(CountsRepeats(),), splits=splits, seeds=range(1), outputs=Outputs())
    ((_, values),) = predict_block(Block(dataset, splits, range(1), all_rows=False), job, lambda: 0)
    assert values[0, 0] == pytest.approx(9.5, abs=0.4)
    ensemble = CopiesTraits(base=families("knn k=1", dataset)[0])
    assert fit_model(ensemble, rows_of(dataset)).predict(NEW)[0] == pytest.approx(9.5, abs=0.4)


def test_a_draw_by_weight_takes_each_row_as_often_as_its_weight_says():
    rows = rows_of(weighted())
    counts = np.zeros((200, ROWS))
    for seed, own in enumerate(counts):
        drawn = replace(rows, seed=seed).resampled()
        own[drawn.origin] = drawn.weights
    assert (np.abs(counts - WEIGHTS) < 1).all()
    assert_allclose(counts.mean(axis=0), WEIGHTS, atol=0.13)


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec",
    [
        "forest size=200",
        "extra-trees size=200 min-leaf=1",
        "bagging size=200 base=linear",
    ],
)
def test_a_family_that_draws_rows_is_near_its_fit_on_repeated_rows(spec):
    """Each point has two rows whose targets are 2 apart, and the higher counts three times."""
    once = generated(ROWS // 2)
    pairs = once.take(np.tile(np.arange(ROWS // 2), 2))
    is_higher = np.arange(ROWS) < ROWS // 2
    dataset = dataset_of(pairs.x, pairs.y + np.where(is_higher, 1, -1))
    counts = np.where(is_higher, 3, 1)
    by_weight = fitted(spec, with_info(dataset, weights=counts / 2))[2](once.x)
    by_copies = fitted(spec, dataset.take(np.repeat(np.arange(ROWS), counts)))[2](once.x)
    unweighted = fitted(spec, dataset)[2](once.x)
    assert abs((by_weight - by_copies).mean()) < 0.15 < 0.4 < (by_copies - unweighted).mean()
