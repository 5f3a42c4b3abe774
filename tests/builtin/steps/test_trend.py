import numpy as np
import pytest
from tui_eval_builtin.steps.calendar import Calendar
from tui_eval_builtin.steps.trend import Trend

from tests.samples import dataset_of, rows_of
from tests.studies import plan_of
from tui_eval._core.models.fitting import fit_model, fit_models

TIMES = np.arange(101.0)


def in_time(y, times=TIMES):
    return dataset_of(times, y, times=times, time_name="x0")


def test_the_line_is_that_of_weighted_least_squares():
    rng = np.random.default_rng(0)
    y, counts = 3 * TIMES + rng.normal(0, 50, 101), rng.integers(1, 4, 101)
    rows = rows_of(in_time(y), counts)
    left = Trend().fit(rows).training_rows(rows).y
    slope = np.polyfit(TIMES, y, 1, w=np.sqrt(counts))[0]
    assert np.diff(y - left) == pytest.approx(slope)


@pytest.mark.parametrize(
    ("reach", "expected"),
    [("inf", [220, 2e6]), ("1", [200 + 200 * (1 - np.exp(-0.1)), 400]), ("0", [200, 200])],
)
def test_a_tree_behind_it_continues_the_line_until_it_flattens(reach, expected):
    dataset = in_time(2 * TIMES)
    (candidate,) = plan_of(dataset, f"trend reach={reach} | tree depth=2").candidates
    family, rows, later = candidate.family.instance, rows_of(dataset), np.array([[110], [1e6]])
    assert fit_model(family, rows).predict(later) == pytest.approx(expected)
    assert fit_models([family], rows).predict(later)[0] == pytest.approx(expected)


@pytest.mark.parametrize("dataset", [dataset_of(TIMES, TIMES), in_time(TIMES, np.ones(101))])
def test_without_a_time_that_varies_it_changes_nothing(dataset):
    rows = rows_of(dataset)
    assert Trend().fit(rows).training_rows(rows).y.tolist() == TIMES.tolist()


def season_of(times):
    rows = rows_of(in_time(np.zeros(len(times)), times))
    return Calendar(season=True).fit(rows).training_rows(rows).x[:, 1:]


def test_decimal_years_have_a_season():
    share, sine, *_ = season_of(2000 + np.arange(8) / 4).T
    assert share.tolist() == [0, 0.25, 0.5, 0.75] * 2
    assert sine.tolist() == [0, 1, 0, -1] * 2


@pytest.mark.parametrize("times", [2000 + TIMES, 2000 + TIMES / 200, TIMES / 4])
def test_whole_years_less_than_a_year_and_other_clocks_have_none(times):
    assert not season_of(times).size
