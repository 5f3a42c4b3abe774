import numpy as np
import pytest

from tests.data.files import csv_text, dataset_from


def task_of(folder, y, **options):
    x = np.random.default_rng(0).normal(size=len(y)).round(3)
    return dataset_from(folder, csv_text(x=x, y=y), **options).task


@pytest.mark.parametrize("mean", [0.3, 0.8, 1.5, 2.5])
@pytest.mark.parametrize("rows", [100, 1000])
def test_counts_are_numbers(tmp_path, mean, rows):
    y = np.random.default_rng(rows).poisson(mean, rows).clip(0, 9)
    assert task_of(tmp_path, y) == "regression"


@pytest.mark.parametrize(
    "rows_of",
    [
        {0: 30, 1: 30, 2: 30, 3: 30},
        {0: 70, 1: 76, 2: 17, 3: 13, 4: 9, 5: 29},
        {0: 60, 1: 30, 2: 10},
        {1: 60, 2: 30, 3: 10, 4: 3},
        {0: 60, 10: 30, 20: 10, 30: 3},
        {0: 3, 1: 10, 2: 30, 3: 60},
    ],
    ids=["even", "rises again", "three", "from 1", "in tens", "rising"],
)
def test_other_few_whole_values_are_classes(tmp_path, rows_of):
    assert task_of(tmp_path, np.repeat([*rows_of], [*rows_of.values()])) == "classification"


@pytest.mark.parametrize(
    "options",
    [{"task": "classification"}, {"categorical": ("y",)}, {"read_without": ("codes-and-counts",)}],
)
def test_counts_can_be_classes(tmp_path, options):
    y = np.repeat([0, 1, 2, 3], [60, 30, 10, 3])
    assert task_of(tmp_path, y, **options) == "classification"
