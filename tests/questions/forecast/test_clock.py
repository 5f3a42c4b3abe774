import numpy as np
import pandas as pd
import pytest

from tests.forecasts import posed
from tui_eval._core.support.errors import InputError

HOURS = pd.date_range("2024-01-01", periods=24 * 40, freq="h")


def clock_and_next(times, name="time", count=3):
    frame = pd.DataFrame({name: times, "y": np.random.default_rng(0).normal(size=len(times))})
    question = posed(frame, horizon=count, time=name).question
    last = question.histories.observed[1][0]
    return question.layout.clock, question.layout.clock.spell(last + np.arange(1, count + 1))


@pytest.mark.parametrize(
    ("frequency", "season", "words"),
    [
        ("YS", 1, "2 years"),
        ("YE", 1, "2 years"),
        ("QS-MAR", 4, "2 quarters"),
        ("QE", 4, "2 quarters"),
        ("MS", 12, "2 months"),
        ("ME", 12, "2 months"),
        ("W-SUN", 52, "2 weeks"),
        ("28D", 13, "2 steps of 4 weeks"),
        ("D", 7, "2 days"),
        ("B", 5, "2 working days"),
        ("h", 24, "2 hours"),
        ("15min", 96, "2 steps of 15 minutes"),
        ("min", 60, "2 minutes"),
    ],
)
def test_dates_go_on_as_pandas_continues_them(frequency, season, words):
    times = pd.date_range("1990-01-01", periods=63, freq=frequency)
    clock, following = clock_and_next(times[:60].delete([7, 30]))
    assert (clock.season, clock.steps(2)) == (season, words)
    assert pd.to_datetime(following).tolist() == times[60:].tolist()


def test_hours_at_which_a_shop_is_shut_are_no_steps():
    times = HOURS[(HOURS.hour >= 9) & (HOURS.hour < 17) & (HOURS.day_of_week < 6)]
    clock, following = clock_and_next(times[: 48 * 5])
    assert (clock.season, clock.long_season) == (8, 48)
    assert pd.to_datetime(following).tolist() == times[48 * 5 :][:3].tolist()


def test_the_hour_that_comes_twice_when_clocks_go_back_is_two_steps():
    times = pd.date_range("2024-10-24", periods=123, freq="h", tz="Europe/Paris")
    _, following = clock_and_next([time.isoformat() for time in times[:120]])
    assert pd.to_datetime(following).tolist() == times[120:].tolist()


@pytest.mark.parametrize(
    ("name", "times", "season", "expected"),
    [
        ("year", np.arange(1980, 2020), 1, [2020, 2021, 2022]),
        ("week", np.arange(1, 41), 52, [41, 42, 43]),
        ("t", np.arange(0, 200, 5), 1, [200, 205, 210]),
        ("time", (2000 + np.arange(48) / 12).round(3), 12, [2004, 2004 + 1 / 12, 2004 + 1 / 6]),
        (
            "period",
            [y * 100 + m for y in range(2020, 2024) for m in range(1, 13)][:-1],
            12,
            [202312, 202401, 202402],
        ),
    ],
)
def test_numbers_go_on_in_their_own_spelling(name, times, season, expected):
    clock, following = clock_and_next(times, name)
    assert clock.season == season
    assert following == pytest.approx(expected, abs=1e-3)


def test_a_year_and_a_week_go_on_from_monday_to_monday():
    mondays = pd.date_range("2018-01-01", periods=212, freq="7D")
    weeks = mondays[:210].isocalendar()[["year", "week"]].astype(int)
    question = posed(weeks.assign(y=np.random.default_rng(0).normal(size=210)), 2).question
    following = question.layout.clock.spell(question.histories.observed[1] + [1, 2])
    assert pd.to_datetime(following).tolist() == mondays[210:].tolist()


def test_a_reading_that_is_a_little_late_counts_for_its_hour():
    late = pd.to_timedelta(np.random.default_rng(0).integers(-40, 41, 100), "s")
    clock, following = clock_and_next(HOURS[:100] + late)
    assert clock.season == 24
    assert abs(pd.to_datetime(following) - HOURS[100:103]).max() < pd.Timedelta("30s")


def test_uneven_times_are_refused_with_a_line():
    times = HOURS[0] + pd.to_timedelta(np.random.default_rng(0).exponential(9e4, 80).cumsum(), "s")
    with pytest.raises(InputError, match=r"\d+: the times are uneven.*total or average"):
        clock_and_next(times.round("s"))


def test_one_stray_time_cannot_fill_the_memory():
    times = pd.date_range("2024-01-01", periods=99, freq="s").insert(0, pd.Timestamp("1924-01-01"))
    with pytest.raises(InputError, match="only 100 have a row"):
        clock_and_next(times)
