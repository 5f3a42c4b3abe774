import json
import re
from datetime import date

import numpy as np
import pandas as pd
import pytest

from tests.data.files import csv_text, dataset_from, new_matrix, read_values, saved, table_of
from tui_eval._cli import main


def days(*dates):
    return [(date(*parts) - date(1970, 1, 1)).days for parts in dates]


@pytest.mark.slow
@pytest.mark.parametrize(
    "cells",
    [
        ("Jan-05", "Oct-99"),
        ("January 2005", "Oct. 1999"),
        ("01/2005", "10/1999"),
        ("2005M01", "1999M10"),
        ("2005 Jan", "1999 Oct"),
        ("2005Q1", "1999-Q4"),
        ("Q1 2005", "Q4/99"),
        ("1Q05", "4Q1999"),
        ("1/1/2005", "10/1/1999"),
        ("01/01/2005", "01/10/1999"),
    ],
)
def test_months_and_quarters_are_their_first_day(tmp_path, cells):
    values = read_values(tmp_path, csv_text(a=cells, b=[1, 5]))
    assert values == {"a": days((2005, 1, 1), (1999, 10, 1)), "b": [1, 5]}


def test_the_run_says_that_a_constant_1_was_taken_for_the_day(tmp_path):
    table = table_of(tmp_path, csv_text(a=["2/1/2005", "3/1/2005"], b=[1, 5]))
    assert table.column("a").notes == ("the month comes first, as the other part is always 1",)


@pytest.mark.parametrize(
    "cells",
    [
        ("Market 10", "Junior 12"),
        ("Q1", "Q2"),
        ("Jan-15", "Feb-15", "later"),
        ("1:20", "1:40", "1:80"),
        ("08:30", "12:00", "closed"),
    ],
)
def test_labels_that_resemble_months_or_times_stay_labels(tmp_path, cells):
    assert read_values(tmp_path, csv_text(a=cells, b=[1, 5, 2][: len(cells)]))["a"] == list(cells)


@pytest.mark.slow
@pytest.mark.parametrize(
    "cells",
    [
        ("00:01:38", "13:52:21.5", "100:00:00"),
        ("0 days 00:01:38", "2 days 01:00:00", "-1 days +23:00:00"),
        ("1 day, 2:00:00", "0:00:05", "-0:30:00"),
        ("PT1H30M", "P1DT5S", "PT2M"),
        ("1h 30m", "45m", "2h 5m 3s"),
    ],
)
def test_durations_are_seconds_as_in_pandas(tmp_path, cells):
    content = csv_text(a=[f'"{cell}"' for cell in cells], b=[1, 5, 2])
    assert read_values(tmp_path, content)["a"] == [pd.Timedelta(c).total_seconds() for c in cells]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (("08:30", "23:59", "NA"), [30600, 86340, None]),
        (("12:05 AM", "1:30 pm", "12:00:01 PM"), [300, 48600, 43201]),
        (("08:30", "08:30:15", "9:00"), [30600, 30615, 32400]),
        (("59:30", "1:02:03", "20:00"), [3570, 3723, 1200]),
        (("1:02.5", "0:59.1", "2:00"), [62.5, 59.1, 120]),
    ],
)
def test_times_of_day_and_lap_times_are_seconds(tmp_path, cells, seconds):
    assert read_values(tmp_path, csv_text(a=cells, b=[1, 5, 2]))["a"] == seconds


@pytest.mark.slow
@pytest.mark.parametrize(
    ("order", "first"), [("dmy", (2004, 3, 2)), ("mdy", (2004, 2, 3)), ("ymd", (2002, 3, 4))]
)
def test_the_date_order_settles_what_is_ambiguous(tmp_path, capsys, order, first):
    file = saved(tmp_path, "a,b\n02/03/04,1\n02/03/04,5\n")
    assert main(["bootstrap", file, "--column", "b", "--date-order", order, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["value"] == 3
    assert read_values(tmp_path, "a,b\n02/03/04,1\n", date_order=order)["a"] == days(first)


def test_an_ambiguous_date_is_refused_naming_the_option(tmp_path):
    assert "--date-order" in read_values(tmp_path, "a,b\n02/03/2004,1\n")


def dated(tmp_path, dates, form, **options):
    return read_values(tmp_path, csv_text(a=dates.strftime(form), b=range(len(dates))), **options)


def test_dates_that_lie_far_closer_with_the_year_first_are_in_doubt(tmp_path):
    dates = pd.date_range("2023-01-06", periods=100, freq="3D")
    expected = (dates - pd.Timestamp(0)).days.tolist()
    assert "--date-order ymd" in dated(tmp_path, dates, "%y/%m/%d")
    assert dated(tmp_path, dates, "%y/%m/%d", date_order="ymd")["a"] == expected
    assert dated(tmp_path, dates, "%d/%m/%y")["a"] == expected


def test_firsts_of_the_month_with_short_years_are_in_no_doubt(tmp_path):
    dates = pd.date_range("2003-01-01", periods=200, freq="MS")
    assert dated(tmp_path, dates, "%d/%m/%y")["a"] == (dates - pd.Timestamp(0)).days.tolist()


@pytest.mark.parametrize("form", ["%b-%y", "%d %b %y"])
def test_short_years_on_both_sides_of_1969_are_in_doubt(tmp_path, form):
    dates = pd.date_range("1960-01-01", periods=80, freq="QS")
    assert "four digits" in dated(tmp_path, dates, form)
    later = dates + pd.DateOffset(years=25)
    assert dated(tmp_path, later, form)["a"] == (later - pd.Timestamp(0)).days.tolist()


@pytest.mark.parametrize(
    ("start", "count", "step"),
    [("2021-01-01", 365, "D"), ("2021-12-20", 30, "D"), ("2021-01-04", 52, "7D")],
)
def test_days_with_no_year_are_not_taken_for_months(tmp_path, start, count, step):
    cells = list(pd.date_range(start, periods=count, freq=step).strftime("%b-%d"))
    assert read_values(tmp_path, csv_text(a=cells, b=range(count)))["a"] == cells


@pytest.mark.parametrize(("start", "count"), [("2015-11", 3), ("2001-01", 312), ("2019-01", 60)])
def test_months_whose_years_could_be_days_are_months(tmp_path, start, count):
    months = pd.date_range(start, periods=count, freq="MS")
    read = read_values(tmp_path, csv_text(a=months.strftime("%b-%y"), b=range(count)))
    assert read["a"] == days(*((month.year, month.month, 1) for month in months))


@pytest.mark.parametrize(
    "none", ["9999-12-31", "0001-01-01", "0000-00-00", "9999-12-31T23:59:59Z", "31/12/9999"]
)
def test_a_placeholder_among_dates_is_a_gap(tmp_path, none):
    content = f"a,y\n1970-01-02,1.5\n{none},2\n1970-01-04,4\n"
    assert read_values(tmp_path, content)["a"] == [1, None, 3]
    features = dataset_from(tmp_path, content).features
    assert new_matrix(tmp_path, features, f"a,b\n{none},x\n") == [[None]]


NEW_YORK = "at,y\n1970-01-02T18:00-05:00,1.5\n1970-07-01T21:00-04:00,2\n1970-07-02T06:00-04:00,4\n"


def test_a_time_with_an_offset_keeps_its_own_day_and_hour(tmp_path):
    dataset = dataset_from(tmp_path, NEW_YORK)
    assert dataset.x.tolist() == [[1.75], [181.875], [182.25]]
    assert new_matrix(tmp_path, dataset.features, NEW_YORK) == dataset.x.tolist()
    in_utc = dataset_from(tmp_path, NEW_YORK, read_without=("local-times",))
    assert in_utc.x[1, 0] == pytest.approx(182 + 1 / 24, abs=1e-9)


def test_new_times_are_moved_to_the_zone_of_training_where_only_one_is_utc(tmp_path):
    local = dataset_from(tmp_path, NEW_YORK).features
    assert new_matrix(tmp_path, local, "at,b\n1970-07-02T10:00Z,x\n") == [[pytest.approx(182.25)]]
    utc = dataset_from(tmp_path, re.sub("-0[45]:00", "Z", NEW_YORK)).features
    assert new_matrix(tmp_path, utc, "at,b\n1970-01-02T15:00+09:00,x\n") == [[1.25]]


def test_rows_are_in_the_order_of_their_instants_when_the_clocks_go_back(tmp_path):
    times = ["2023-11-05T01:30-04:00", "2023-11-05T01:10-05:00", "2023-11-05T01:40-05:00"]
    content = csv_text(at=times, x=[1, 5, 2], y=[1.5, 2, 4])
    assert np.argsort(dataset_from(tmp_path, content, time="at").info.times).tolist() == [0, 1, 2]
