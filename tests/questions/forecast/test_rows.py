import numpy as np
import pandas as pd
import pytest

from tests.forecasts import MONTHS, posed, shops
from tui_eval._core.scores.row_info import MEAN_CHANGE, ROOT_MEAN_SQUARE_CHANGE
from tui_eval._core.support.errors import InputError
from tui_eval._questions.forecast.rows import targets_of


def daily(days=900, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=days)})
    frame["price"], frame["offer"] = rng.uniform(1, 2, days), rng.choice(["no", "yes"], days)
    frame["y"] = 50 + rng.normal(size=days).cumsum() - 5 * frame.price + 9 * (frame.offer == "yes")
    return frame.drop(index=[100, 500, 501])


@pytest.mark.parametrize(
    ("frame", "options", "origin"),
    [(shops(), {}, 40), (shops(), {}, 59), (daily(), {"known": ("price", "offer")}, 800)],
)
def test_nothing_in_a_row_depends_on_values_after_its_origin(frame, options, origin):
    time = frame.iloc[:, 0]
    steps = time.rank(method="dense") - 1 if "shop" in frame else (time - time.min()).dt.days
    changed = frame.assign(y=frame.y.where(steps <= origin, -7 * frame.y + 1e4))
    before, after = (posed(each, **options).dataset for each in (frame, changed))
    known = before.info.origins <= origin
    assert 0 < known.sum() < len(known)
    for part in (
        lambda d: d.x,
        lambda d: d.info.offsets,
        lambda d: d.info.scales,
        lambda d: d.info.columns[MEAN_CHANGE],
        lambda d: np.column_stack([column.values for column in d.predictions]),
    ):
        np.testing.assert_array_equal(part(before)[known], part(after)[known])
        assert not np.allclose(part(before)[~known], part(after)[~known])


def test_scales_and_naive_forecasts_are_those_of_a_plain_loop():
    frame = shops().drop(index=[30, 100])
    dataset = posed(frame, horizon=15, naive=(1, 12)).dataset
    wide, targets = frame.pivot(index="month", columns="shop"), targets_of(dataset.info)
    for row in range(0, len(dataset), 37):
        series = wide.iloc[:, targets.series[row]].reset_index(drop=True)
        past, target = series[: targets.origins[row] + 1], targets.ticks[row]
        changes = past.diff(12).dropna()
        same_month = past[past.index % 12 == target % 12].dropna()
        assert dataset.y[row] == series[target]
        assert dataset.info.columns[MEAN_CHANGE][row] == pytest.approx(changes.abs().mean())
        assert dataset.info.columns[ROOT_MEAN_SQUARE_CHANGE][row] == pytest.approx(
            np.sqrt((changes**2).mean())
        )
        assert [column.values[row] for column in dataset.predictions] == [
            past.dropna().iloc[-1],
            same_month.iloc[-1],
        ]


def test_a_season_that_repeats_exactly_is_scaled_by_the_change_over_one_step():
    frame = pd.DataFrame({"month": MONTHS[:60], "y": np.tile([0.1, 0.7], 30)})
    assert posed(frame).dataset.info.columns[MEAN_CHANGE] == pytest.approx(0.6)


def test_the_order_of_the_file_changes_nothing():
    frame = shops()
    shuffled = frame.sample(frac=1, random_state=0)
    assert posed(shuffled).dataset.fingerprint == posed(frame).dataset.fingerprint


def test_the_units_of_the_target_change_no_feature():
    frame = shops()
    huge = posed(frame.assign(y=frame.y * 1e12)).dataset
    np.testing.assert_allclose(huge.x, posed(frame).dataset.x, atol=1e-8)


def test_only_columns_that_are_known_or_fixed_are_used():
    frame = shops(sizes=(1, 2, 3, 4))
    frame = frame.assign(
        receipts=2 * frame.y,
        area=frame.shop.map({"a": 1.5, "b": 2.5, "c": 9.5, "d": 4.5}),
        region=frame.shop.map({"a": "n", "b": "n", "c": "s", "d": "s"}),
        size=np.arange(len(frame)) % 5 / 2,
    )
    dataset = posed(frame, series=("shop",), known=("size",)).dataset
    names = [feature.name for feature in dataset.features]
    assert names[-3:] == ["size", "area", "region"]
    assert len(set(names)) == len(names)
    assert dataset.left_out == (("receipts", "not in --known"),)
    with pytest.raises(InputError, match=r'"receipts" changes over time.*--known'):
        posed(frame, features=("receipts",))


def test_the_time_and_several_series_columns_are_found():
    frame = shops(sizes=(1, 2, 3, 4))
    frame["town"] = frame.shop.map({"a": "x", "b": "x", "c": "y", "d": "y"})
    frame["shop"] = frame.shop.map({"a": "p", "b": "q", "c": "p", "d": "q"})
    found = posed(frame).found
    assert (found["time"], found["series"]) == ("month", ("shop", "town"))


def test_a_year_and_a_month_in_two_columns_make_the_time():
    frame = shops()
    apart = frame.assign(year=frame.month.dt.year, month=frame.month.dt.month)
    np.testing.assert_array_equal(posed(apart).dataset.x, posed(frame).dataset.x)


def test_many_series_are_sampled_and_their_backtests_stay_whole():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"t": np.tile(np.arange(60), 1500), "id": np.arange(1500).repeat(60)})
    dataset = posed(frame.assign(y=rng.normal(size=len(frame))), time="t", series=("id",)).dataset
    targets = targets_of(dataset.info)
    assert len(dataset) < 70_000
    assert np.bincount(targets.series[targets.origins == 53]).tolist().count(6) >= 800


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda f: pd.concat([f, f[77:78]]), {}, '2015-06-01 comes twice in the series "b"'),
        (lambda f: f.drop(columns="shop"), {}, "comes twice.*--series"),
        (lambda f: f.drop(columns="month"), {}, "Name that column with --time"),
        (lambda f: f.assign(month=f.month.mask(f.index == 4)), {"time": "month"}, "is missing"),
        (lambda f: f.assign(y=f.shop), {}, 'A forecast is of a quantity, and "y" holds text'),
        (lambda f: f.assign(y=0), {}, "has the one value 0"),
        (lambda f: f.assign(y=f.shop.map(ord)), {}, "No series changes"),
        (lambda f: f, {"horizon": 100}, "too long for the history.*--horizon 48 or less"),
        (lambda f: f, {"horizon": 0}, "1 step or more"),
        (lambda f: f, {"horizon": None, "known": ("shop",)}, "Add --horizon"),
        (lambda f: f, {"known": ("y",)}, '"y" is the target. Remove it from --known'),
        (lambda f: f, {"group": "shop"}, "--group cannot go with --horizon"),
        (lambda f: f, {"weight": "y"}, "--weight cannot go with --horizon"),
        (lambda f: f, {"task": "classification"}, "Remove --task"),
    ],
)
def test_what_cannot_be_forecast_is_refused_with_its_cause(change, options, message):
    with pytest.raises(InputError, match=message):
        posed(change(shops()), **options)
