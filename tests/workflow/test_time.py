"""What follows from naming a time."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import TimeSeriesSplit, cross_val_score

import tui_eval

pytestmark = pytest.mark.slow

DAYS = pd.date_range("2021-01-01", periods=200)
NOISE = np.random.default_rng(0).normal(size=200)


def run(frame, **options):
    return tui_eval.run(frame, target="y", time="t", jobs=1, **options)


def codes(result):
    return [warning["code"] for warning in result["warnings"]]


@pytest.mark.filterwarnings("error:There are values outside")
@pytest.mark.parametrize("times", [DAYS, np.arange(200), 2000 + np.arange(200) / 12])
def test_a_time_and_a_target_are_enough_to_follow_a_trend(times):
    frame = pd.DataFrame({"t": times, "y": np.arange(200) / 2 + NOISE})
    comparison = run(frame[:180], effort="quick")
    result = comparison.to_dict()
    assert (result["select_by"], result["data"]["features"]) == ("time-ordered", ["t"])
    assert "trend" in {step["name"] for c in result["candidates"] for step in c.get("steps", ())}
    predicted = comparison.winner.predict(frame[180:198])
    assert np.mean((predicted - frame.y[180:198]) ** 2) < 3


def test_classes_are_tested_on_later_times_with_an_interval_for_each_metric():
    frame = pd.DataFrame({"t": DAYS, "x": NOISE, "y": np.where(NOISE + NOISE[::-1] > 0, "a", "b")})
    result = run(frame, effort="quick").to_dict()
    assert result["select_by"] == "time-ordered"
    for found in result["selected"]["final"]["metrics"].values():
        assert found["low"] < found["value"] < found["high"]


def test_groups_that_start_at_different_times_are_new_and_later():
    frame = pd.DataFrame({"t": DAYS, "g": np.arange(200) // 8 * 2 + np.arange(200) % 2, "y": NOISE})
    result = run(frame, group="g", models="ridge").to_dict()
    assert result["select_by"] == "time-ordered"
    assert "time-ignored" not in codes(result)


def test_groups_that_start_together_are_new_at_the_same_times():
    frame = pd.DataFrame({"t": np.tile(DAYS[:10], 20), "g": np.arange(200) // 10, "y": NOISE})
    comparison = run(frame, group="g", models="ridge")
    result = comparison.to_dict()
    assert result["select_by"] == "kfold"
    assert "--time t" not in " ".join(str(comparison).split())
    assert "time-ignored" in codes(result)


def test_a_naive_reference_that_wins_points_to_the_horizon():
    result = run(pd.DataFrame({"t": DAYS, "y": NOISE.cumsum()}), models="ridge").to_dict()
    (message,) = (w["message"] for w in result["warnings"] if w["code"] == "no-better-than-naive")
    assert "knows earlier values that the models do not" in message and "--horizon" in message


@pytest.mark.parametrize("select_by", ["time-ordered", "time-ordered folds=5 gap=2"])
def test_a_study_of_format_2_keeps_its_even_blocks_and_goes_without_the_time(tmp_path, select_by):
    frame = pd.DataFrame({"t": DAYS, "x": NOISE, "y": np.arange(200) + NOISE})
    frame.to_csv(tmp_path / "days.csv", index=False)
    (tmp_path / "old.toml").write_text(
        'format = 2\ndata = "days.csv"\ntarget = "y"\ntime = "t"\nmodels = ["linear"]\n'
        f'evaluators = ["time-ordered gap=2"]\nselect-by = "{select_by}"\n'
    )
    result = tui_eval.run(tmp_path / "old.toml", jobs=1).to_dict()
    blocks = TimeSeriesSplit(5, gap=2)
    expected = cross_val_score(
        LinearRegression(), frame[["x"]], frame.y, cv=blocks, scoring="neg_mean_squared_error"
    )
    assert result["data"]["features"] == ["x"]
    assert result["selected"]["final"]["metrics"]["mse"]["value"] == pytest.approx(-expected.mean())
