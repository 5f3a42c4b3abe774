"""Small generated datasets that many tests share."""

from dataclasses import replace

import numpy as np

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.data.preprocessing import prepare
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.splitting.block import Block
from tui_eval._core.splitting.splits import Population


def dataset_of(x, y, classes=0, features=None, groups=None, times=None, **more):
    """Wraps arrays. With two classes the second is positive."""
    x = np.asarray(x, dtype=float).reshape(len(y), -1)
    return Dataset(
        x=x,
        y=np.asarray(y, dtype=np.intp if classes else float),
        features=features or tuple(Feature(f"x{i}") for i in range(x.shape[1])),
        target="y",
        info=RowInfo(positions=np.arange(len(y)), groups=groups, times=times),
        classes=tuple(f"c{i}" for i in range(classes)),
        **{"positive": 1 if classes == 2 else None, **more},
    )


def generated(rows=60, columns=3, classes=0, seed=0, noise=1.0, **more):
    """A linear signal plus noise, cut into equally common classes if there are any."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, columns))
    y = x @ np.linspace(2, 0.5, columns) + noise * rng.normal(size=rows)
    if classes:
        y = np.searchsorted(np.quantile(y, np.arange(1, classes) / classes), y)
    return dataset_of(x, y, classes, **more)


def with_info(dataset, **fields):
    return replace(dataset, info=replace(dataset.info, **fields))


def rows_of(dataset, counts=None, seed=0):
    counts = np.ones(len(dataset), dtype=int) if counts is None else np.asarray(counts)
    return prepare(dataset, counts, seed)[0]


def population_of(dataset):
    every = np.arange(len(dataset))
    return Population(y=dataset.y, classes=len(dataset.classes), units=every, order=every)


def block_of(dataset, resampling, seed=0):
    splits = resampling.draw(population_of(dataset), np.random.default_rng(seed))
    return Block(dataset, splits, range(len(splits)), all_rows=resampling.overlapping)
