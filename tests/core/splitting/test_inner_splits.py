from dataclasses import replace

import numpy as np
import pytest

from tests.samples import generated, rows_of
from tui_eval.api import inner_folds


def test_every_row_is_tested_once_and_groups_and_copies_stay_together():
    dataset = generated(groups=np.arange(60) // 4)
    rows = rows_of(dataset, np.random.default_rng(0).poisson(1, 60)).repeated()
    folds = inner_folds(rows, 5)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(rows)))
    for train, test in folds:
        assert len(train) + len(test) == len(rows)
        assert not set(rows.origin[train]) & set(rows.origin[test])


@pytest.mark.parametrize(
    "times", [np.random.default_rng(0).integers(20, size=60), np.arange(60) > 55]
)
def test_in_time_order_each_fold_trains_on_the_past_alone(times):
    rows = rows_of(generated(times=times.astype(float)))
    folds = inner_folds(rows, 4)
    assert times[folds[-1][1]].max() == times.max()
    assert all(times[train].max() < times[test].min() for train, test in folds)


def test_the_order_of_the_file_counts_as_time_where_the_study_says_so():
    folds = inner_folds(rows_of(generated(in_file_order=True)), 3)
    assert [(train[-1], test[0], test[-1]) for train, test in folds] == [(19, 20, 39), (39, 40, 59)]


def test_one_group_has_no_folds_and_one_time_has_shuffled_ones():
    rows = rows_of(generated())
    assert inner_folds(replace(rows, origin=np.zeros(60, int)), 5) == []
    assert len(inner_folds(replace(rows, times=np.zeros(60)), 5)) == 5
