"""Models that scikit-learn fits are kept as arrays, and must predict as its own objects would."""

import pickle

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeRegressor
from tui_eval_builtin.families.nonlinear import svm
from tui_eval_builtin.families.nonlinear.extra_trees import ExtraTrees
from tui_eval_builtin.families.nonlinear.forest import Forest
from tui_eval_builtin.families.nonlinear.gradient_boosting import GradientBoosting
from tui_eval_builtin.families.nonlinear.mlp import Mlp
from tui_eval_builtin.families.nonlinear.trees.plain_tree import PlainTree

from tests.samples import generated, rows_of
from tui_eval.api import fit_model

each_kernel = pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])


def ours_and_peers(family, peer, method, classes):
    rows = rows_of(generated(rows=240, classes=classes))
    x = scale(rows.x).round(6)
    seeds = {name: rows.seed for name in peer.get_params() if name.endswith("random_state")}
    peer.set_params(**seeds).fit(x, rows.y)
    return fit_model(family, rows).predict(rows.x), getattr(peer, method)(x)


@pytest.mark.parametrize(
    "family", [Forest(size=2), ExtraTrees(size=2), GradientBoosting(size=2), Mlp(), svm.Svm()]
)
@pytest.mark.parametrize("classes", [0, 3])
def test_a_fitted_model_holds_nothing_of_scikit_learns(family, classes):
    assert b"sklearn" not in pickle.dumps(fit_model(family, rows_of(generated(classes=classes))))


@pytest.mark.parametrize("least", [1, 1000])
def test_a_tree(least):
    data, new = generated(rows=200), generated(seed=1).x.astype(np.float32)
    peer = DecisionTreeRegressor(min_samples_leaf=least).fit(data.x, data.y)
    found = PlainTree.of_decision_tree(peer).predict(new)[:, 0]
    np.testing.assert_array_equal(found, peer.predict(new))


@pytest.mark.parametrize("classes", [2, 4])
def test_gradient_boosting(classes):
    peer = HistGradientBoostingClassifier(max_iter=8, max_depth=3, min_samples_leaf=5)
    found = ours_and_peers(GradientBoosting(size=8), peer, "predict_proba", classes)
    np.testing.assert_allclose(*found, atol=1e-6)


@pytest.mark.parametrize("classes", [2, 4])
def test_a_network(classes):
    peer = MLPClassifier(3, "tanh", solver="lbfgs", alpha=1.0, max_iter=1000, tol=1e-3)
    found = ours_and_peers(Mlp(neurons=3), peer, "predict_proba", classes)
    np.testing.assert_allclose(*found, atol=1e-4)


@each_kernel
def test_a_machine_of_many_classes(kernel):
    peer = SVC(kernel=kernel, gamma=0.3, coef0=1)
    found = ours_and_peers(svm.Svm(kernel=kernel, gamma=0.3), peer, "decision_function", 4)
    np.testing.assert_allclose(*found, atol=1e-4)


@pytest.mark.slow
@each_kernel
def test_an_approximate_machine(kernel):
    features = Nystroem(kernel, gamma=0.3, coef0=1, degree=3, n_components=200)
    peer = make_pipeline(None if kernel == "linear" else features, LinearSVC(dual=False, tol=1e-3))
    found = ours_and_peers(
        svm.Svm(kernel=kernel, gamma=0.3, centres=200), peer, "decision_function", 3
    )
    np.testing.assert_allclose(*found, atol=1e-3)
