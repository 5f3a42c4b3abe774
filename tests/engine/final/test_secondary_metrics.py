import numpy as np
import pytest

from tests.samples import dataset_of, generated
from tests.studies import result_of


def test_a_metric_that_does_not_select_describes_the_winner():
    # The two rank alike, so resamples pick either, but one's probabilities are nearly flat.
    data = generated(300, classes=2)
    result = result_of(data, "logistic c=0.001,1", metrics=("error", "brier"))
    own, other = (
        row.estimate("kfold", "brier").value
        for row in sorted(result.candidates, key=lambda row: row is not result.winner)
    )
    assert abs(own - other) > 0.08
    assert result.selected.final.metrics["brier"].value == pytest.approx(own, abs=0.003)


def test_the_selecting_metric_on_another_scale_agrees_with_it():
    result = result_of(generated(80, classes=2), "knn k=1..15", metrics=("error", "accuracy"))
    error, accuracy = result.selected.final.metrics.values()
    assert accuracy.value == pytest.approx(1 - error.value)


@pytest.mark.slow
def test_on_coin_flips_a_metric_that_does_not_select_is_corrected_too():
    own, final = [], []
    for seed in range(50):
        rng = np.random.default_rng(seed)
        data = dataset_of(rng.normal(size=(100, 5)), rng.integers(2, size=100), 2)
        models = ("knn k=1,3,5,9,15,25", "tree depth=1,2,4")
        result = result_of(
            data, *models, metrics=("balanced-accuracy", "error"), evaluators="kfold folds=4"
        )
        own.append(result.winner.estimate("kfold", "error").value)
        final.append(result.selected.final.metrics["error"].value)
    assert np.mean(own) < 0.45
    assert np.mean(final) == pytest.approx(0.5, abs=0.02)
