import numpy as np
import pytest
from sklearn.model_selection import TimeSeriesSplit

from tui_eval._core.splitting.resamplings import Periods
from tui_eval._core.splitting.splits import population_from


def draw(resampling, times, groups=None):
    population = population_from(np.zeros(len(times)), 0, groups, np.asarray(times, float))
    splits = resampling.draw(population, np.random.default_rng(0))
    assert len(splits) == resampling.count(population)
    return splits


def test_five_periods_of_a_tenth_equal_scikit_learns_time_series_split():
    expected = TimeSeriesSplit(5, test_size=10, gap=3).split(np.arange(103))
    for split, (train, test) in zip(draw(Periods(gap=3), np.arange(103)), expected, strict=True):
        assert (split.train.tolist(), split.test.tolist()) == (train.tolist(), test.tolist())


def test_a_period_counts_distinct_times_however_many_rows_each_has():
    rng = np.random.default_rng(0)
    times = rng.permutation(np.repeat(np.arange(20), rng.integers(1, 30, 20)))
    for first, split in zip(range(10, 20, 2), draw(Periods(), times), strict=True):
        assert set(times[split.test]) == {first, first + 1}
        assert split.train.tolist() == np.flatnonzero(times < first).tolist()


def test_only_the_periods_that_leave_one_to_train_on_are_drawn():
    assert [s.test[0] for s in draw(Periods(length=30), np.arange(100))] == [40, 70]
    assert [s.test[0] for s in draw(Periods(), np.arange(3))] == [1, 2]
    with pytest.raises(ValueError, match="too few different times"):
        draw(Periods(length=60), np.arange(100))


def test_a_group_is_tested_when_it_starts_and_earlier_groups_lose_their_later_rows():
    groups = np.repeat(np.arange(20), 4)
    times = groups + np.tile([0, 1, 3, 6], 20)
    for first, split in zip(range(10, 20, 2), draw(Periods(), times, groups), strict=True):
        assert set(groups[split.test]) == {first, first + 1}
        assert split.train.tolist() == np.flatnonzero(times < first).tolist()
