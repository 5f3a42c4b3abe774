import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import tui_eval
from tests.flats import command
from tests.workflow.test_score import ends, warnings_of
from tui_eval import InputError


def run(frame, target="y", models="linear", **options):
    return tui_eval.run(frame, target=target, models=models, jobs=1, **options).to_dict()


def final_mse(reference):
    return reference["final"]["metrics"]["mse"]["value"]


def with_forecast(rows=60, seed=0):
    x, z, noise, own = np.random.default_rng(seed).normal(size=(4, rows))
    return pd.DataFrame({"x": x, "z": z, "y": x + noise, "old": x + own})


def interval(gaps, factor):
    margin = factor * stats.t.isf(0.025, len(gaps) - 1) * stats.sem(gaps)
    return gaps.mean() + np.array([0, -margin, margin])


@pytest.mark.slow
def test_a_column_is_no_feature_and_is_compared_on_the_rows_that_it_has():
    frame = with_forecast()
    frame.loc[:6, "old"] = np.nan
    result = run(frame, predictions="old", evaluators="loo", metrics=["mae", "mse"])
    assert result["data"]["features"] == ["x", "z"]
    ours = cross_val_predict(LinearRegression(), frame[["x", "z"]], frame.y, cv=LeaveOneOut())
    theirs = (frame.old - frame.y) ** 2
    (reference,) = result["references"]
    assert (reference["name"], reference["rows"], reference["rows_missing"]) == ("old", 53, 7)
    assert reference["estimates"]["loo"]["mse"]["value"] == pytest.approx(theirs.mean())
    # Absolute errors hold no huge difference, which would be capped, so the t interval stands.
    gaps = (np.sqrt(theirs) - np.abs(ours - frame.y)).dropna()
    assert ends(reference["difference"]) == pytest.approx(interval(gaps, 1.2))


def test_on_a_test_file_the_interval_is_not_inflated():
    frame, test = with_forecast(), with_forecast(seed=1)
    (reference,) = run(frame, predictions="old", test=test)["references"]
    ours = LinearRegression().fit(frame[["x", "z"]], frame.y).predict(test[["x", "z"]])
    gaps = (test.old - test.y) ** 2 - (ours - test.y) ** 2
    assert ends(reference["difference"]) == pytest.approx(interval(gaps, 1))
    with pytest.raises(InputError, match=r"test file.*old"):
        run(frame, predictions="old", test=test.drop(columns="old"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"final": "nested folds=3"},
        {"final": "holdout"},
        {"evaluators": "kfold folds=3 repeats=2"},
        {"evaluators": "holdout", "final": "nested folds=3"},
        {"evaluators": "bootstrap-632plus samples=10"},
    ],
)
def test_the_difference_is_from_the_final_estimate_and_not_the_score_that_chose(options):
    result = run(with_forecast(), models="knn k=3,9,15,21", predictions="old", **options)
    (reference,) = result["references"]
    expected = final_mse(reference) - final_mse(result["selected"])
    assert reference["difference"]["value"] == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"evaluators": "holdout repeats=5"},
        {"evaluators": "holdout", "final": "nested folds=3"},
        {"evaluators": "time-ordered", "final": "nested folds=3"},
        {"evaluators": ["bootstrap-oob samples=10", "holdout"]},
    ],
)
def test_a_copy_of_the_winner_differs_by_nothing_whichever_rows_the_final_estimate_has(options):
    # The model predicts 0 for every row, as the reference does.
    model = "sklearn:sklearn.dummy.DummyRegressor strategy=constant constant=0"
    result = run(with_forecast().assign(old=0.0), models=model, predictions="old", **options)
    assert ends(result["references"][0]["difference"]) == pytest.approx([0, 0, 0], abs=1e-9)


@pytest.mark.slow
def test_a_reference_must_suit_the_metric_that_selects_and_no_other():
    frame = with_forecast().assign(y=lambda frame: frame.y > 0.3)
    with pytest.raises(InputError, match=r"old.*--metric auc"):
        run(frame, models="lda", predictions="old", metrics="error")
    result = run(frame, models="lda", predictions="old", metrics=["auc", "error"])
    assert "only rank" in result["references"][0]["final"]["metrics"]["error"]["note"]


def shops(days=42):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"day": np.arange(2 * days) // 2, "shop": np.resize(["u", "v"], 2 * days)})
    weekly = 20 * (frame.day % 7 == 2) + 5 * (frame.shop == "u")
    return frame.assign(x=rng.normal(size=2 * days), y=weekly + rng.normal(size=2 * days))


def naive_losses(frame, lag):
    before = frame.assign(day=frame.day + lag)
    both = frame.merge(before, on=["day", "shop"], how="left").set_axis(frame.index)
    return (both.y_x - both.y_y) ** 2


IN_TIME = {"time": "day", "evaluators": "time-ordered", "features": "x"}


def test_the_naive_forecast_follows_each_series_through_shuffled_and_missing_rows():
    frame = shops().drop(index=[30, 51]).sample(frac=1, random_state=0)
    frame.loc[frame.day == 20, "y"] = np.nan
    result = run(frame, **{**IN_TIME, "evaluators": "kfold"}, naive=7, series="shop")
    (reference,) = result["references"]
    losses = naive_losses(frame, 7)
    assert (reference["name"], reference["rows"]) == ("naive lag=7", losses.count())
    assert final_mse(reference) == pytest.approx(losses.mean())
    assert "loses to" in warnings_of(result)["no-better-than-naive"]


def test_series_with_times_of_their_own_count_their_own():
    frame = shops().assign(day=np.arange(84))
    result = run(frame, time="day", features="x", naive=1, series="shop", evaluators="kfold")
    expected = (frame.groupby("shop").y.diff() ** 2).mean()
    assert final_mse(result["references"][0]) == pytest.approx(expected)


def test_a_test_file_continues_the_series():
    frame = shops()
    test = frame[70:][::-1]
    (reference,) = run(frame[:70], test=test, **IN_TIME, naive=7, series="shop")["references"]
    assert reference["rows_missing"] == 0
    assert final_mse(reference) == pytest.approx(naive_losses(frame, 7)[70:].mean())


def test_in_time_order_the_lag_after_the_gap_is_there_by_default():
    frame = with_forecast(rows=300).drop(columns="old")
    result = run(frame, evaluators="time-ordered gap=2")
    assert [reference["name"] for reference in result["references"]] == ["naive lag=3"]
    assert "no-better-than-naive" not in warnings_of(result)
    assert run(frame)["references"] == []


def test_repeated_times_without_a_series_have_no_naive_forecast():
    assert "no-naive-reference" not in warnings_of(run(shops(), **IN_TIME))
    assert run(shops(), **IN_TIME, naive=1)["references"], "the series are found"
    result = run(shops(), **IN_TIME, naive=1, independent=True)
    assert result["references"] == []
    assert "--series" in warnings_of(result)["no-naive-reference"]


def test_a_naive_forecast_of_classes_repeats_the_label():
    frame = with_forecast().assign(y=np.arange(60) // 10 % 2 == 0)
    (reference,) = run(frame, models="lda", naive=1)["references"]
    assert reference["final"]["metrics"]["error"]["value"] == pytest.approx(5 / 59)
    with pytest.raises(InputError, match="label"):
        run(frame, models="lda", naive=1, metrics="auc")


def test_a_lag_beyond_the_file_predicts_nothing_and_one_below_1_is_refused():
    (reference,) = run(with_forecast(), naive=10**30)["references"]
    assert (reference["rows"], reference["difference"], final_mse(reference)) == (0, None, None)
    with pytest.raises(InputError, match="1 or more"):
        run(with_forecast(), naive=0)


def test_forecasts_made_elsewhere_meet_the_naive_one_too():
    frame = shops()
    options = {"time": "day", "series": "shop", "naive": 7}
    result = tui_eval.score(frame, target="y", predictions="x", **options).to_dict()
    assert final_mse(result["references"][0]) == pytest.approx(naive_losses(frame, 7).mean())


@pytest.mark.slow
def test_references_are_printed_saved_and_shown_again(tmp_path, no_figures):
    with_forecast(rows=200).to_csv(data := tmp_path / "d.csv", index=False)
    options = ["--target", "y", "--model", "linear", "--prediction", "old", "--out", tmp_path / "o"]
    printed = command("run", data, *options).out
    assert 'The winner beats "old".' in printed
    assert command("show", tmp_path / "o").out == printed
