import numpy as np
import pytest
from sklearn import metrics

from tests.studies import catalogue
from tui_eval._core.results.outcomes import outcomes_by_threshold, roc_curve, score_outcomes
from tui_eval.api import Predictions


def scored(classes):
    rng = np.random.default_rng(classes)
    truth = rng.integers(classes, size=200)
    values = (rng.random((200, classes)) + 0.4 * np.eye(classes)[truth]).round(1)
    return Predictions(truth=truth, values=values, classes=classes)


@pytest.mark.parametrize(("classes", "code"), [(2, 0), (2, 1), (4, 2)])
def test_the_roc_curve_matches_scikit_learn_with_tied_scores(classes, code):
    predictions = scored(classes)
    expected = metrics.roc_curve(
        predictions.truth == code, predictions.values[:, code], drop_intermediate=False
    )
    np.testing.assert_allclose(roc_curve(predictions, code), expected[:2])


def test_a_value_equal_to_the_threshold_is_called_positive():
    predictions = scored(2)
    (outcomes,) = outcomes_by_threshold(predictions, 1, np.array([0.7]))
    expected = metrics.confusion_matrix(predictions.truth, predictions.values[:, 1] >= 0.7)
    np.testing.assert_array_equal(outcomes, expected)


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("sensitivity", metrics.recall_score),
        ("precision", metrics.precision_score),
        ("f1", metrics.f1_score),
    ],
)
def test_the_outcomes_at_each_threshold_score_as_in_scikit_learn(name, peer):
    predictions, thresholds = scored(4), np.array([0.3, 0.7, 1.0])
    metric = catalogue().find(name, "metric").cls()
    found = score_outcomes(outcomes_by_threshold(predictions, 2, thresholds), metric)
    expected = [peer(predictions.truth == 2, predictions.values[:, 2] >= t) for t in thresholds]
    np.testing.assert_allclose(found, expected)
