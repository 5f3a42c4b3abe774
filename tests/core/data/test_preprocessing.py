import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from tests.samples import dataset_of
from tui_eval._core.data.dataset import Feature
from tui_eval._core.data.preprocessing import prepare
from tui_eval._core.scores.losses import summarise_losses
from tui_eval._core.support.text import printable
from tui_eval.api import Scaling


def test_gaps_take_the_median_of_the_training_rows_as_often_as_drawn():
    dataset = dataset_of([1, 2, 10, np.nan, 500], np.arange(5))
    rows, preprocessing = prepare(dataset, np.array([1, 1, 3, 1, 0]), seed=0)
    assert rows.x[:, 0].tolist() == [1, 2, 10, 10]
    assert preprocessing.apply(np.array([[np.nan]])).item() == 10


def test_a_level_that_training_lacks_has_no_column():
    features = (Feature("colour", ("blue", "green", "red")),)
    dataset = dataset_of(np.eye(3)[[0, 1, 2, 2]], np.arange(4), features=features)
    rows, preprocessing = prepare(dataset, np.array([0, 1, 1, 1]), seed=0)
    assert rows.columns.without_first_levels().tolist() == [False, True]
    assert preprocessing.apply(dataset.x[:1]).tolist() == [[0, 0]]


def test_scaling_equals_scikit_learns_and_zeroes_a_constant_column():
    rng = np.random.default_rng(0)
    x, weights = np.c_[rng.normal(size=(20, 2)), np.full(20, 0.1)], rng.integers(1, 4, 20) * 1.0
    expected = StandardScaler().fit(x[:, :2], sample_weight=weights).transform(x[:, :2] + 1)
    scaled = Scaling.of(x, weights).apply(x + 1)
    assert scaled[:, :2] == pytest.approx(expected)
    assert not scaled[:, 2].any()


def test_losses_of_equal_groups_have_the_standard_error_of_the_group_means():
    losses = np.random.default_rng(0).exponential(size=(1, 60))
    summary = summarise_losses(losses, np.arange(60) // 5)
    means = losses.reshape(12, 5).mean(axis=1)
    assert summary.standard_error == pytest.approx([means.std(ddof=1) / 12**0.5])


def test_control_characters_are_spelled_out():
    assert printable("é\x1b[2J\n\u202e") == "é\\x1b[2J\\n\\u202e"
