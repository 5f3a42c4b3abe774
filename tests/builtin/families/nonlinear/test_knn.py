import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tui_eval_builtin.families.nonlinear import knn
from tui_eval_builtin.families.nonlinear.knn import Knn

from tests.builtin.families.nonlinear.tied_tables import awkward
from tests.samples import block_of, dataset_of, generated, rows_of
from tui_eval.api import Bootstrap, KFold, LeaveOneOut, fit_model, refit

GRID = [Knn(k=k, scale=scale) for k in (4, 1, 9) for scale in (True, False)]


def assert_splits_equal_refits(grid, block):
    np.testing.assert_allclose(
        np.concatenate(list(Knn.predict_splits(grid, block)), axis=1),
        np.concatenate([refit(grid, block, split) for split in range(len(block))], axis=1),
        atol=1e-9,
    )


@pytest.mark.slow
@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("k", [1, 6, 700])
def test_neighbours_agree_with_scikit_learn(k, scale, classes):
    data = generated(rows=700, classes=classes)
    x, asked = data.x * [1, 10, 100], generated(rows=500, seed=1).x * [1, 10, 100]
    kind = KNeighborsClassifier if classes else KNeighborsRegressor
    peer = make_pipeline(StandardScaler(with_std=scale), kind(k)).fit(x, data.y)
    ours = fit_model(Knn(k=k, scale=scale), rows_of(dataset_of(x, data.y, classes)))
    expected = (peer.predict_proba if classes else peer.predict)(asked)
    np.testing.assert_allclose(ours.predict(asked), expected, atol=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_rows_tied_for_the_last_places_share_them(seed):
    rng = np.random.default_rng(seed)
    x, y, k = rng.integers(4, size=(80, 3)), rng.normal(size=80), 2 + 3 * seed
    expected = []
    for distances in np.square(x[:, None] - x).sum(axis=2):
        last = np.sort(distances)[k - 1]
        nearer, tied = y[distances < last], y[distances == last]
        expected.append((nearer.sum() + (k - len(nearer)) * tied.mean()) / k)
    model = fit_model(Knn(k=k, scale=False), rows_of(dataset_of(x / 10, y)))
    np.testing.assert_allclose(model.predict(x / 10), expected, atol=1e-12)


def test_a_wild_value_does_not_blur_the_distances_between_other_rows():
    data = dataset_of([*range(30), 1e9], np.arange(31))
    model = fit_model(Knn(k=1), rows_of(data))
    np.testing.assert_array_equal(model.predict(data.x + 0.3), data.y)


def test_more_neighbours_than_rows_is_refused_with_the_reason():
    with pytest.raises(ValueError, match="k=61 is more than the 60 rows"):
        fit_model(Knn(k=61), rows_of(generated(rows=60)))


def test_leave_one_out_refuses_as_many_neighbours_as_the_dataset_has_rows():
    block = block_of(generated(rows=10), LeaveOneOut())
    with pytest.raises(ValueError, match="k=10 is more than the 9 rows"):
        list(Knn.predict_splits([Knn(k=10)], block))


@pytest.mark.slow
@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("seed", range(6))
def test_leave_one_out_equals_the_refits(seed, classes):
    assert_splits_equal_refits(GRID, block_of(awkward(seed, classes), LeaveOneOut()))


def test_leave_one_out_is_exact_for_a_row_that_holds_most_of_a_variance():
    x = generated(rows=30).x.copy()
    x[0, 0], x[1, 1], x[:, 2] = 1e6, 20, np.arange(30) == 2
    assert_splits_equal_refits(GRID, block_of(dataset_of(x, np.arange(30)), LeaveOneOut()))


def test_leave_one_out_of_ordinary_rows_needs_no_refit(monkeypatch):
    monkeypatch.delattr(knn, "refit")
    assert len(list(Knn.predict_splits(GRID, block_of(generated(rows=30), LeaveOneOut())))) == 30


@pytest.mark.parametrize("resampling", [KFold(folds=4), Bootstrap(samples=3)])
def test_other_resamplings_equal_the_refits(resampling):
    assert_splits_equal_refits(GRID, block_of(awkward(1, 2), resampling))
