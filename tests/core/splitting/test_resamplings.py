from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import TimeSeriesSplit

from tests.samples import dataset_of, generated, population_of
from tui_eval.api import Bootstrap, Holdout, KFold, LeaveOneOut, TimeOrdered


def draw(resampling, population):
    return resampling.draw(population, np.random.default_rng(0))


def test_each_repeat_of_folds_tests_every_row_once():
    splits = draw(KFold(4, repeats=2), population_of(generated(rows=30)))
    for repeat in (0, 1):
        tested = np.concatenate([s.test for s in splits if s.repeat == repeat])
        assert sorted(tested) == list(range(30))
    assert splits[0].test.tolist() != splits[4].test.tolist()


@pytest.mark.parametrize("resampling", [KFold(5), Holdout(0.2, repeats=5)])
def test_a_file_sorted_by_class_is_shuffled_and_stratified(resampling):
    y = np.repeat([0, 1], [80, 20])
    for split in draw(resampling, population_of(dataset_of(np.arange(100), y, classes=2))):
        assert np.bincount(y[split.test]).tolist() == [16, 4]


def test_a_numeric_target_is_stratified_by_quantiles():
    y = np.arange(100.0)
    for split in draw(KFold(10), population_of(dataset_of(y, y))):
        assert np.bincount(split.test // 20).tolist() == [2] * 5


@pytest.mark.parametrize(
    "resampling", [KFold(3), Holdout(), LeaveOneOut(), Bootstrap(20), TimeOrdered(3, gap=1)]
)
def test_groups_stay_whole(resampling):
    groups = np.random.default_rng(1).permutation(np.arange(60) % 12)
    population = replace(population_of(generated()), units=groups, order=np.arange(12))
    splits = draw(resampling, population)
    assert len(splits) == resampling.count(population)
    for split in splits:
        assert not set(groups[split.counts(60) > 0]) & set(groups[split.held_out(60)])
        assert all(len(set(split.counts(60)[groups == group])) == 1 for group in range(12))


def test_time_ordered_splits_equal_scikit_learns():
    ours = draw(TimeOrdered(4), population_of(generated(rows=53)))
    for split, (train, test) in zip(ours, TimeSeriesSplit(4).split(range(53)), strict=True):
        assert (split.train.tolist(), split.test.tolist()) == (train.tolist(), test.tolist())


def test_the_gap_keeps_rows_out_of_both_parts():
    for split in draw(TimeOrdered(3, gap=4), population_of(generated())):
        assert split.test.min() - split.train.max() == 5


def test_rows_of_one_time_stay_on_one_side_of_a_cut():
    times = np.arange(60) // 7
    splits = draw(TimeOrdered(4), replace(population_of(generated()), times=times))
    assert all(times[split.train].max() < times[split.test].min() for split in splits)
    assert np.concatenate([split.test for split in splits]).tolist() == list(range(7, 60))


@pytest.mark.parametrize("rare", [0, 1])
def test_groups_of_a_rare_class_are_spread_whichever_way_it_sorts(rare):
    groups = np.arange(120) // 2
    y = np.where(groups < 10, rare, 1 - rare)
    population = replace(population_of(dataset_of(y, y, 2)), units=groups, order=np.arange(60))
    assert [(y[split.test] == rare).sum() for split in draw(KFold(10), population)] == [2] * 10
