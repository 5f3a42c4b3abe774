import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from tui_eval_builtin.families.nonlinear.forest import Forest
from tui_eval_builtin.families.nonlinear.gradient_boosting import GradientBoosting
from tui_eval_builtin.families.nonlinear.mlp import Mlp
from tui_eval_builtin.families.nonlinear.naive_bayes import NaiveBayes
from tui_eval_builtin.families.nonlinear.svm import Svm

from tests.samples import dataset_of, generated, rows_of
from tui_eval._core.data.dataset import Feature
from tui_eval.api import fit_model

pytestmark = pytest.mark.slow


def predicted(family, data, asked=None):
    return fit_model(family, rows_of(data)).predict(data.x if asked is None else asked)


def test_naive_bayes_of_numbers_is_gaussian():
    data = generated(classes=3)
    expected = GaussianNB().fit(data.x, data.y).predict_proba(data.x)
    np.testing.assert_allclose(predicted(NaiveBayes(), data), expected, atol=1e-6)


def test_naive_bayes_counts_a_category_once_and_not_once_per_level():
    rng = np.random.default_rng(0)
    codes, y = rng.integers(3, size=(50, 2)), rng.integers(2, size=50)
    features = tuple(Feature(name, ("a", "b", "c")) for name in "uv")
    data = dataset_of(np.eye(3)[codes], y, 2, features)
    expected = CategoricalNB().fit(codes, y).predict_proba(codes)
    np.testing.assert_allclose(predicted(NaiveBayes(), data), expected)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_svm_classes_agree_with_scikit_learn_on_standardised_columns(kernel):
    data = generated(classes=2)
    peer = make_pipeline(StandardScaler(), SVC(C=3, kernel=kernel, coef0=1)).fit(data.x, data.y)
    scores = predicted(Svm(c=3, kernel=kernel), data)[:, 1]
    np.testing.assert_allclose(scores, peer.decision_function(data.x), atol=0.02)


def test_svm_regression_measures_its_tube_in_deviations_of_the_target():
    data = generated()
    scale = data.y.std()
    peer = make_pipeline(StandardScaler(), SVR(C=scale, epsilon=0.1 * scale)).fit(data.x, data.y)
    np.testing.assert_allclose(predicted(Svm(), data), peer.predict(data.x), atol=0.02)


def test_gradient_boosting_agrees_with_scikit_learn():
    data = generated(rows=120)
    peer = HistGradientBoostingRegressor(max_iter=15, max_depth=3, min_samples_leaf=5)
    expected = peer.fit(data.x, data.y).predict(data.x)
    np.testing.assert_allclose(predicted(GradientBoosting(size=15), data), expected, atol=1e-5)


def test_a_forest_is_as_accurate_as_scikit_learns():
    data, new = generated(rows=300), generated(rows=2000, seed=1)
    peer = RandomForestRegressor(60, max_features=1 / 3, random_state=0).fit(data.x, data.y)
    error = np.mean(np.square(predicted(Forest(size=60), data, new.x) - new.y))
    assert error == pytest.approx(np.mean(np.square(peer.predict(new.x) - new.y)), rel=0.1)


@pytest.mark.parametrize("rows", [400, 10_500])
@pytest.mark.parametrize("classes", [0, 2])
@pytest.mark.parametrize("family", [Mlp(alpha=0.1), Svm(c=10)], ids=repr)
def test_an_interaction_is_learnt_from_few_rows_and_from_many(family, classes, rows):
    x = np.random.default_rng(0).uniform(-1, 1, size=(rows + 500, 2))
    y = x.prod(axis=1) > 0 if classes else x.prod(axis=1)
    answer = predicted(family, dataset_of(x[:rows], y[:rows], classes), x[rows:])
    if classes:
        assert np.mean(answer.argmax(axis=1) != y[rows:]) < 0.08
    else:
        assert np.mean(np.square(answer - y[rows:])) < 0.05 * y.var()
