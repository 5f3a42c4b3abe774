from dataclasses import replace

import numpy as np
import pytest

from tui_eval._core.splitting.rolling_origins import RollingOrigins, up_to_the_origin
from tui_eval._core.splitting.splits import Split, population_from


def forecast_rows(times, horizon):
    origins, steps = np.divmod(np.arange(times * horizon), horizon)
    targets = origins + steps + 1.0
    kept = targets < times
    population = population_from(np.zeros(kept.sum()), 0, None, targets[kept])
    return replace(population, origins=origins[kept].astype(float))


@pytest.mark.parametrize(
    ("times", "horizon", "origins"),
    [(100, 10, [49, 59, 69, 79, 89]), (40, 12, [15, 18, 21, 24, 27]), (8, 4, [1, 2, 3])],
)
def test_each_origin_tests_its_whole_horizon_on_what_was_known(times, horizon, origins):
    rows = forecast_rows(times, horizon)
    splits = RollingOrigins(5).draw(rows, np.random.default_rng(0))
    for origin, split in zip(origins, splits, strict=True):
        assert rows.row_times[split.test].tolist() == list(range(origin + 1, origin + horizon + 1))
        assert split.train.tolist() == np.flatnonzero(rows.row_times <= origin).tolist()


def test_plain_rows_are_tested_one_time_after_another():
    rows = population_from(np.zeros(20), 0, None, np.arange(10).repeat(2) * 2.5)
    splits = RollingOrigins(2).draw(rows, np.random.default_rng(0))
    assert [(len(s.train), s.test.tolist()) for s in splits] == [(16, [16, 17]), (18, [18, 19])]


def test_any_split_of_a_forecast_loses_the_rows_after_its_earliest_origin():
    rows = forecast_rows(30, 5)
    split = up_to_the_origin(Split(test=np.flatnonzero(rows.row_times >= 20)), rows)
    assert rows.row_times[split.train].max() == 15
