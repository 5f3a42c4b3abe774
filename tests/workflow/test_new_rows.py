"""What a winner predicts for rows unlike any that it was trained on."""

import numpy as np
import pandas as pd
import pytest

import tui_eval
from tests.samples import dataset_of
from tests.studies import result_of
from tui_eval._core.support.errors import InputError, NoAnswer
from tui_eval.api import Split

pytestmark = pytest.mark.filterwarnings("ignore")


def winner_of(columns, model, **options):
    options |= {"evaluators": "kfold folds=2", "diagnostics": "none", "jobs": 1}
    return tui_eval.run(pd.DataFrame(columns), target="y", models=model, **options).winner


def steps(rows=200):
    size = np.random.default_rng(0).uniform(10, 100, rows)
    return size, 100 + 100.0 * (size > 30) + 100 * (size > 80) + np.sin(size)


@pytest.mark.parametrize(
    "model",
    [
        "lightgbm size=30",
        "flag-gaps | lightgbm size=30",
        "log-target | lightgbm size=30",
        "bagging base=lightgbm size=2 base.size=30",
        "tree depth=3",
    ],
)
def test_a_gap_that_training_never_had_counts_as_the_median(model):
    size, y = steps()
    winner = winner_of({"size": size, "y": y}, model)
    at_gap, at_median = winner.predict(pd.DataFrame({"size": [np.nan, np.median(size)]}))
    assert at_gap == pytest.approx(at_median)


def test_a_gap_that_only_a_test_part_has_counts_as_the_median():
    size, y = steps()
    size[:2] = np.nan, np.median(size[2:])
    splits = [Split(test=np.arange(2))]
    result = result_of(dataset_of(size, y), "lightgbm size=30", splits=splits, final="none")
    at_gap, at_median = result.selected.held_out.predictions.values
    assert at_gap == pytest.approx(at_median)


def test_gaps_that_training_had_still_mean_what_they_did_there():
    size, y = steps()
    size[:40], y[:40] = np.nan, 900
    winner = winner_of({"size": size, "y": y}, "lightgbm size=60")
    assert winner.predict(pd.DataFrame({"size": [np.nan, 50]}))[0] == pytest.approx(900, rel=0.02)


@pytest.mark.parametrize(
    "model", ["linear", "tree depth=3", "lightgbm size=80 categories=order", "lightgbm size=80"]
)
def test_a_new_level_is_the_average_level_and_not_the_empty_one(model):
    level = np.repeat([0, 1, 2, 3], [100, 100, 50, 50])
    y = np.array([10.5, 20, 30, 90])[level]
    plans = np.array(["basic", "plus", "pro", None])[level]
    winner = winner_of({"plan": plans, "y": y}, model, task="regression", independent=True)
    new, empty = winner.predict(pd.DataFrame({"plan": ["team", None]}))
    assert (new, empty) == pytest.approx((y.mean(), 90), rel=0.01)


def test_a_prediction_that_overflows_is_refused_with_its_row():
    x = np.random.default_rng(0).normal(size=50)
    winner = winner_of({"x": x, "y": np.exp(x)}, "log-target | ridge alpha=1")
    with pytest.raises(InputError, match=r"row 2\b.*\"x\""):
        winner.predict(pd.DataFrame({"x": [0, 1e4]}))


def test_a_test_row_whose_prediction_overflows_is_named():
    x = np.random.default_rng(0).normal(size=50)
    test = dataset_of([0, 1e4, 1], [1, 2, 3])
    with pytest.raises(NoAnswer, match="row 2 of the test file"):
        result_of(dataset_of(x, np.exp(x)), "log-target | ridge alpha=1", test=test)


def claims():
    x = np.random.default_rng(0).normal(size=120)
    return pd.DataFrame({"x": x, "y": np.maximum(100 * x, 0)})


@pytest.mark.slow
def test_the_default_run_predicts_nothing_negative_where_no_target_is(tmp_path):
    run = tui_eval.run(claims(), target="y", effort="quick", jobs=1)
    run.save(tmp_path / "run")
    new = pd.DataFrame({"x": np.linspace(-4, 1, 30)})
    for winner in (run.winner, tui_eval.load_winner(tmp_path / "run")):
        assert winner.predict(new, coverage=0.9).to_numpy().min() == 0
    assert "non-negative = true" in (tmp_path / "run" / "study.toml").read_text()


def test_the_scores_are_those_of_the_predictions_raised_to_zero():
    x, y = claims().to_numpy().T
    splits = [Split(test=np.arange(60))]
    line = np.polyval(np.polyfit(x[60:], y[60:], 1), x[:60])
    for is_set, predicted in ((False, line), (True, line.clip(0))):
        result = result_of(dataset_of(x, y), "linear", splits=splits, non_negative=is_set)
        expected = np.mean((predicted - y[:60]) ** 2)
        assert result.winner.estimate("kfold", "mse").value == pytest.approx(expected)


def test_a_target_with_a_negative_value_is_never_raised_to_zero():
    frame = claims().assign(y=lambda frame: frame.y - 1)
    winner = winner_of(frame, "linear", non_negative=True)
    assert winner.predict(pd.DataFrame({"x": [-4.0]}))[0] < -100
