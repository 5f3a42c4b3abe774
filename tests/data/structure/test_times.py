import numpy as np
import pandas as pd
import pytest

from tests.data.structure.tables import (
    crossed,
    days,
    found,
    frame,
    noise,
    shuffled,
    survey,
    table,
)
from tui_eval._data.structure.date_parts import with_joined_dates
from tui_eval._data.structure.times import find_time

RNG = np.random.default_rng(5)
DRAWN = RNG.integers(900, size=240)
SOME_DAYS, DRIFT = days(900)[DRAWN], DRAWN / 300 + noise(240)


@pytest.mark.parametrize(
    ("rows", "name"),
    [
        (frame(when=np.sort(SOME_DAYS)), "when"),
        (frame(when=np.sort(SOME_DAYS)[::-1]), "when"),
        (shuffled(frame(when=days(240))), "when"),
        (frame(when=SOME_DAYS, y=DRIFT), "when"),
        (frame(when=SOME_DAYS, y=np.where(DRIFT > 1.5, "up", "down")), "when"),
        (frame(Year=np.arange(1780, 2020)), "Year"),
        (frame(rok=np.arange(1780, 2020)), "rok"),
        (frame(t=np.arange(240)), "t"),
        (crossed(store=range(12), week=range(40)), "week"),
        (crossed(patient=range(12), date=days(40)), "date"),
        (crossed(year=range(2010, 2020), month=range(1, 13)), "year+month"),
        (shuffled(crossed(year=range(2010, 2020), qtr=range(1, 5), city=[*"abc"])), "year+qtr"),
    ],
)
def test_the_time_is_found_by_order_by_a_key_or_by_drift(rows, name):
    assert found(rows) == ("times", name)


@pytest.mark.parametrize(
    "rows",
    [
        frame(when=SOME_DAYS),
        frame(birth_date=np.sort(SOME_DAYS)),
        frame(hire_date=SOME_DAYS, y=DRIFT),
        frame(YearBuilt=np.sort(1900 + DRAWN // 9)),
        frame(year=1900 + DRAWN // 9, y=DRIFT),
        frame(Time=DRAWN // 9, y=DRIFT),
        frame(time=np.sort(RNG.exponential(500, 240).round())),
        frame(when=np.repeat(days(20), 12)),
        frame(year=np.repeat(np.arange(2006, 2011), 48), month=RNG.integers(1, 13, 240)),
    ],
    ids=[
        "no sign",
        "a birthday",
        "a milestone",
        "a year built",
        "a bare year",
        "a loan's term",
        "sorted durations",
        "few times",
        "sorted by a few years only",
    ],
)
def test_lookalikes_are_no_time(rows):
    assert found(rows) is None


def test_a_subjects_own_clock_and_a_short_panel_speak_of_new_subjects():
    assert found(crossed(Subject=range(12), Time=range(40))) == ("groups", "Subject")
    assert found(crossed(country=range(12), year=range(1990, 2019))) == ("groups", "country")
    assert found(crossed(country=range(12), year=range(1990, 2020))) == ("times", "year")


def test_in_a_log_of_customers_the_stronger_tie_decides():
    customer, when = RNG.integers(40, size=240), np.sort(SOME_DAYS)
    rows = frame(customer=customer, when=when)
    assert found(rows.assign(y=rows.y + 3 * noise(40)[customer])) == ("groups", "customer")
    assert found(rows.assign(y=rows.y + np.arange(240) / 30)) == ("times", "when")


@pytest.mark.parametrize("times", [40, 2_000])
def test_the_series_are_the_fewest_columns_that_make_a_key_with_the_time(times):
    rows = crossed(shop=[*"abcd"], item=range(3), date=days(times))
    rows = rows.assign(
        offer=RNG.integers(2, size=len(rows)), stock=RNG.integers(50, size=len(rows))
    )
    rows = shuffled(rows).iloc[len(rows) // 10 :]
    assert [column.name for column in find_time(survey(rows)).series] == ["shop", "item"]


def test_chance_categories_make_no_series():
    flags = {f"flag{i}": RNG.integers(2, size=400) for i in range(12)}
    assert find_time(survey(frame(400, date=np.repeat(days(40), 10), **flags))).series is None


def test_the_parts_of_a_date_join_as_pandas_joins_them():
    dates = pd.date_range("1999-12-25", periods=70)
    rows = frame(70, Year=dates.year, Month=dates.month_name(), Day=dates.day)
    joined = with_joined_dates(table(rows), ["Year+Month+Day"]).column("Year+Month+Day")
    assert joined.values.tolist() == (dates - pd.Timestamp(0)).days.tolist()


def test_years_of_two_digits_run_on_into_the_next_century():
    dates = pd.date_range("1997-01-01", periods=70, freq="MS")
    rows = frame(70, year=dates.year % 100, month=dates.month)
    joined = with_joined_dates(table(rows), ["year+month"]).column("year+month")
    assert joined.values.tolist() == (dates - pd.Timestamp(0)).days.tolist()
