"""The folds of a table just over 10,000 rows must judge the method that is then saved."""

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from tui_eval_builtin.families.nonlinear import Mlp, Svm

from tests.samples import dataset_of, rows_of
from tui_eval.api import fit_model


@pytest.mark.parametrize(
    ("family", "peer", "method"),
    [
        (Svm(), SVC(gamma=0.5), "decision_function"),
        (
            Mlp(neurons=1),
            MLPClassifier(1, "tanh", solver="lbfgs", alpha=1.0, tol=1e-3, random_state=0),
            "predict_proba",
        ),
    ],
    ids=["svm", "mlp"],
)
def test_the_method_stays_the_same_past_ten_thousand_rows(family, peer, method):
    y = np.arange(10_001) % 2
    x = np.random.default_rng(0).normal(size=(len(y), 2)) + 5 * y[:, None]
    z = scale(x).round(6)
    expected = getattr(peer.fit(z, y), method)(z[:200]).reshape(200, -1)[:, -1]
    predicted = fit_model(family, rows_of(dataset_of(x, y, 2))).predict(x[:200])[:, 1]
    np.testing.assert_allclose(predicted, expected, atol=1e-4)
