import io

import numpy as np
import pandas as pd
import pytest

import tui_eval
from tests.flats import command
from tests.forecasts import MONTHS, forecast_run, predicted, shops, true_sales, warning_codes
from tui_eval._core.study.study import Compute, Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers.typed_formats import table_from_frame
from tui_eval._engine.execution.scheduler import open_scheduler
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval._engine.selection.select import select
from tui_eval._host.loading import load_plugins
from tui_eval._workflow.prepare import prepare

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run():
    return forecast_run(shops())


def test_the_next_steps_of_every_series_are_near_their_true_means(run):
    forecast, said = predicted(run)
    assert list(forecast) == ["shop", "month", "prediction"]
    assert forecast.shop.tolist() == [*"aaaaaabbbbbbcccccc"]
    assert forecast.month.tolist() == 3 * MONTHS[72:78].tolist()
    means = np.concatenate([true_sales(size, np.arange(72, 78)) for size in (1, 10, 100)])
    assert forecast.prediction.to_numpy() == pytest.approx(means, rel=0.03)
    assert not said


def backtests(frame, **options):
    """Every candidate's, with each row's origin."""
    study = Study(target="y", horizon=6, **options)
    plan = prepare(study, load_plugins(), table_from_frame(frame, study))
    with open_scheduler(
        plan, Compute(jobs=1), None, lambda event: None, False, lambda: False
    ) as scheduler:
        benchmark = select(plan, RowSubset(plan.dataset, 0), scheduler).benchmark
    pooled = [benchmark.pooled([each], benchmark.selecting) for each in plan.candidates]
    return np.vstack([each.values for each in pooled]), pooled[0].info.origins


@pytest.mark.parametrize(
    ("months", "evaluator"), [(72, "rolling-origin"), (30, "rolling-origin"), (72, "time-ordered")]
)
def test_no_forecast_changes_with_the_values_after_its_origin(months, evaluator):
    """With 30 months the backtests overlap, which a blend's weights could see through."""
    models = ("blend", "naive column=smoothed", "huber alpha=0.3", "lightgbm size=10")
    frame = shops(months, noise=0.05)
    before, origins = backtests(frame, models=models, evaluators=(evaluator,))
    for origin in np.unique(origins)[[1, -3, -2]].astype(int):
        changed = frame.assign(y=frame.y.where(frame.month <= MONTHS[origin], 3 * frame.y + 500))
        after, _ = backtests(changed, models=models, evaluators=(evaluator,))
        known = origins <= origin
        np.testing.assert_array_equal(before[:, known], after[:, known])
        assert not np.allclose(before[:, ~known], after[:, ~known])


def test_mase_is_that_of_a_plain_refit_loop():
    frame, errors = shops(), []
    for origin in range(41, 66, 6):
        for _, series in frame.groupby("shop").y:
            past, future = series.iloc[: origin + 1], series.iloc[origin + 1 :][:6]
            errors += list(abs(future.values - past.values[-12:-6]) / past.diff(12).abs().mean())
    options = {"models": "naive column=last-season", "evaluators": "rolling-origin origins=5"}
    result = forecast_run(frame, **options).to_dict()
    assert result["selected"]["final"]["metrics"]["mase"]["value"] == pytest.approx(np.mean(errors))
    assert result["references"][1]["final"]["metrics"]["mase"]["value"] == pytest.approx(
        np.mean(errors)
    )
    assert result["applies_to"] == {"kind": "times", "column": "month", "found": True, "period": 6}
    assert result["data"]["rows"] == len(frame)


def test_intervals_of_random_walks_widen_as_the_root_of_the_step_and_hold():
    rng = np.random.default_rng(0)
    walks = rng.normal(size=(150, 69)).cumsum(axis=1) * np.geomspace(1, 1e4, 150)[:, None]
    frame = pd.DataFrame({"t": np.tile(np.arange(60), 150), "id": np.arange(150).repeat(60)})
    run = forecast_run(frame.assign(y=walks[:, :60].ravel()), 9, time="t", series="id")
    forecast, _ = predicted(run, coverage=0.9)
    widths = (forecast.high - forecast.low).to_numpy().reshape(150, 9)
    assert (np.diff(widths) > 0).all()
    assert widths[:, 8] / widths[:, 0] == pytest.approx(3, rel=0.15)
    truth = pd.Series(walks[:, 60:].ravel())
    assert truth.between(forecast.low, forecast.high).mean() == pytest.approx(0.9, abs=0.04)


def test_newer_history_moves_the_origin_whether_or_not_it_repeats_the_old(run):
    longer = pd.concat([shops(), shops(84).query("month >= @MONTHS[72]")])
    whole, _ = predicted(run, longer)
    assert whole.month.tolist() == 3 * MONTHS[84:90].tolist()
    pd.testing.assert_frame_equal(predicted(run, longer.query("month >= @MONTHS[72]"))[0], whole)


def test_new_short_constant_and_ended_series_get_a_forecast_or_a_reason(run):
    def rows(shop, months, y):
        return pd.DataFrame({"shop": shop, "month": months, "y": y})

    new = [
        rows("B2", MONTHS[:72], true_sales(5, np.arange(72))),
        rows("short", MONTHS[68:72], [10, 12, 11, 13]),
        rows("zeros", MONTHS[:72], 0.0),
        rows("one", MONTHS[60:61], 7.0),
        rows("unseen", MONTHS[72:74], np.nan),
        rows("a", MONTHS[90:91], np.nan),
    ]
    forecast, said = predicted(run, pd.concat(new), coverage=0.8)
    own = forecast.set_index("shop").prediction
    assert own.index.unique().tolist() == ["B2", "a", "b", "c", "one", "short", "zeros"]
    assert own["B2"].to_numpy() == pytest.approx(true_sales(5, np.arange(72, 78)), rel=0.03)
    assert own["short"].between(8, 20).all()
    assert (set(own["zeros"]), set(own["one"])) == ({0}, {7})
    for words in ('"unseen" got no forecast', "no part in the study", '"one" stopped before'):
        assert words in said
    for words in ("one value throughout", '"short" had less than two seasons', "1 row more than"):
        assert words in said


def test_a_constant_series_is_left_out_of_the_scores_and_counted():
    frame = shops()
    run = forecast_run(pd.concat([frame, frame[:72].assign(shop="shut", y=0.0)]))
    assert "constant-series" in warning_codes(run)
    assert predicted(run)[0].query("shop == 'shut'").prediction.tolist() == [0] * 6


def test_series_that_are_mostly_zero_are_forecast_by_their_mean():
    frame = shops(sizes=[1] * 10)
    frame["y"] = np.random.default_rng(0).poisson(0.3, len(frame))
    run = forecast_run(frame, models=(), effort="quick")
    assert list(run.to_dict()["selected"]["final"]["metrics"]) == ["rmsse", "mase", "mae"]
    forecast, _ = predicted(run, coverage=0.9)
    assert forecast.prediction.mean() == pytest.approx(0.3, abs=0.08)
    assert forecast.low.min() == 0


def test_each_series_has_its_own_effect_of_a_known_column():
    rng, frame = np.random.default_rng(0), shops(78, sizes=(1, 1), noise=0.002)
    frame["offer"] = rng.choice(["no", "yes"], len(frame))
    frame["y"] += (frame.offer == "yes") * frame.shop.map({"a": 40, "b": -10})
    is_past = frame.month < MONTHS[72]
    run, future = forecast_run(frame[is_past], known="offer"), frame[~is_past]
    forecast, _ = predicted(run, future.drop(columns="y")[::-1])
    assert forecast.prediction.to_numpy() == pytest.approx(future.y.to_numpy(), abs=5)
    with pytest.raises(InputError, match=r'next values of "offer".*6 months from 2021-01-01'):
        run.winner.predict()
    part, said = predicted(run, future.drop(columns="y")[:4])
    assert len(part) == 4
    assert "no forecast for 8 times" in said
    in_one_file = forecast_run(frame.assign(y=frame.y.where(is_past)), known="offer")
    assert predicted(in_one_file)[0].prediction.to_numpy() == pytest.approx(
        forecast.prediction.to_numpy(), rel=0.01
    )


def test_a_test_file_is_forecast_from_the_end_of_the_data():
    frame = shops(78)
    past, future = frame[frame.month < MONTHS[72]], frame[frame.month >= MONTHS[72]]
    run = forecast_run(past, test=future)
    misses = abs(predicted(run)[0].prediction.to_numpy() - future.y.to_numpy())
    assert run.to_dict()["selected"]["final"]["metrics"]["mae"]["value"] == pytest.approx(
        misses.mean()
    )
    with pytest.raises(InputError, match="216 rows are not after 2020-12-01"):
        forecast_run(past, test=frame)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"evaluators": "kfold"}, "kfold cannot judge a forecast"),
        ({"criteria": "bic"}, "bic cannot judge a forecast"),
        ({"horizon": None, "metrics": "mase"}, "mase is for forecasts. Add --horizon"),
    ],
)
def test_methods_that_do_not_suit_are_refused_before_any_fit(options, message):
    with pytest.raises(InputError, match=message):
        forecast_run(shops(), **options)


def test_the_selection_can_be_repeated_at_outer_origins():
    models = ("naive column=last-value", "naive column=smoothed")
    nested, plain = (
        forecast_run(shops(), models=models, evaluators="rolling-origin origins=4", final=final)
        for final in ("nested folds=4", "none")
    )
    final = nested.to_dict()["selected"]["final"]["metrics"]["mase"]["value"]
    assert final == pytest.approx(plain.table["rolling-origin.mase"][1])


def test_the_views_hold_the_backtests_and_the_forecast(run):
    views = run.to_dict()["selected"]["diagnostics"]
    drawn = pd.DataFrame(views["forecast"]["rows"]).query("series == 'b'")
    assert drawn.forecast.dropna().tolist() == predicted(run)[0].prediction[6:12].tolist()
    assert drawn.actual.dropna().tolist() == shops().y[72:144].tolist()[-drawn.actual.count() :]
    score = run.table["rolling-origin.mase"][0]
    for key in ("error-by-step", "error-by-series"):
        assert pd.DataFrame(views[key]["rows"]).winner.mean() == pytest.approx(score)


def test_a_saved_run_forecasts_with_no_file_and_repeats_from_its_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shops().to_csv("shops.csv", index=False)
    words = ("--target", "y", "--horizon", "6", "--effort", "quick", "--jobs", "1", "--json")
    first = command("run", "shops.csv", *words, "--out", "run")
    again = command("run", "run/study.toml", "--jobs", "1", "--json", "--out", "run")
    assert (again.out, "Fits reused" in again.err) == (first.out, True)
    (tmp_path / "shops.csv").unlink()
    written = pd.read_csv(io.StringIO(command("predict", "run", "--coverage", "0.9").out))
    assert list(written) == ["shop", "month", "prediction", "low", "high"]
    loaded = tui_eval.load_winner("run").predict()
    assert written.prediction.to_numpy() == pytest.approx(loaded.prediction.to_numpy())
    assert ">2020<" in "".join(p.read_text() for p in tmp_path.glob("run/figure-forecast*.svg"))


def test_a_race_drops_a_poor_forecast_and_workers_change_nothing():
    frame, models = shops(sizes=range(1, 11)), ("naive column=smoothed,last-value",)
    frame = pd.concat([frame.assign(shop=frame.shop + str(copy)) for copy in range(4)])
    alone = forecast_run(frame, 12, models=models, search="race").to_dict()
    assert [row["label"] for row in alone["dropped"]] == ["naive column=last-value"]
    shared = tui_eval.run(
        frame, target="y", horizon=12, models=models, search="race", diagnostics="none", jobs=2
    )
    assert shared.to_dict() == alone


def test_the_default_winner_is_the_average_unless_a_rule_is_named():
    usual, best = (
        forecast_run(shops(noise=0.05), models=(), effort="quick", **rule)
        for rule in ({}, {"rule": "best"})
    )
    assert usual.winner.label.startswith("average")
    scores = best.table.set_index("selected")["rolling-origin.mase"][:-1]
    assert scores[True] == scores.min()


def test_a_bare_naive_model_repeats_the_last_value():
    frame = shops(sizes=(1,))
    forecast, _ = predicted(forecast_run(frame, 3, models="naive"))
    assert forecast.prediction.tolist() == pytest.approx([frame.y.iloc[-1]] * 3)
