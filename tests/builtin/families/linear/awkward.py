"""Datasets with the faults of real files, and the plain refit that routes are held to."""

import numpy as np

from tests.samples import dataset_of, with_info
from tui_eval._core.data.dataset import Feature
from tui_eval._core.models.fitting import fit_models

FAULTS = [
    "clean",
    "gaps",
    "categories",
    "collinear",
    "constant",
    "wide",
    "repeated",
    "scaled",
    "all",
]


def awkward(fault, classes=0, seed=0, rows=36):
    rng = np.random.default_rng(seed)
    rows = 12 if fault == "wide" else rows
    x = rng.normal(size=(rows, 14 if fault == "wide" else 2))
    y = x[:, 0] + np.sin(2 * x[:, 1]) + rng.normal(size=rows)
    if fault in ("collinear", "all"):
        x = np.column_stack([x, 3 - 2 * x[:, 1]])
    if fault in ("constant", "all"):
        x = np.column_stack([x, np.full(rows, 0.1), np.where(np.arange(rows) == 5, 2, 0.7)])
    if fault == "scaled":
        x = x * [1e14, 1] + [0, 1e5]
    if fault in ("gaps", "all"):
        x[rng.random(rows) < 0.2, 0] = np.nan
    if fault == "gaps":
        x[rng.random(rows) < 0.2, 1] = np.nan
    features = [Feature(f"x{column}") for column in range(x.shape[1])]
    if fault in ("categories", "all"):
        # The first level of one category occurs once, and so does the last of the other.
        first, second = rng.integers(1, 3, size=rows), rng.integers(2, size=rows)
        first[3], second[20] = 0, 2
        x = np.column_stack([x, np.eye(3)[first], np.eye(3)[second]])
        y += first - second
        features += [Feature("first", tuple("abc")), Feature("second", tuple("abc"))]
    if classes:
        y = np.searchsorted(np.quantile(y, np.arange(1, classes) / classes), y)
    dataset = dataset_of(x, y, classes, tuple(features))
    if fault == "repeated":
        return with_info(dataset.take(np.arange(rows) // 2), positions=np.arange(rows))
    return dataset


def plain_refits(grid, block):
    """Each candidate fitted alone on each split."""
    prepared = map(block.prepared, range(len(block)))
    answers = [fit_models(grid, rows, plainly=True).predict(asked) for rows, asked in prepared]
    return np.concatenate(answers, axis=1)


def by_route(grid, block):
    return np.concatenate(list(type(grid[0]).predict_splits(grid, block)), axis=1)
