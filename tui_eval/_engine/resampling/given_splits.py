"""Splits that the engine did not draw itself: a file's, or a plugin's."""

from collections.abc import Sequence

import numpy as np

from tui_eval._core.splitting.splits import Population, Split
from tui_eval._core.support.arrays import Ints


def to_rows(splits: Sequence[Split], positions: Ints) -> list[Split]:
    """From positions in the file to row indices, passing over rows that the dataset lacks."""

    def rows(part: Ints | None) -> Ints | None:
        if part is None:
            return None
        found = np.searchsorted(positions, part).clip(max=len(positions) - 1)
        present: Ints = found[positions[found] == part]
        return present

    return [Split(train=rows(s.train), test=rows(s.test), repeat=s.repeat) for s in splits]


def to_positions(splits: Sequence[Split], positions: Ints) -> list[Split]:
    def placed(part: Ints | None) -> Ints | None:
        return None if part is None else positions[part]

    return [Split(train=placed(s.train), test=placed(s.test), repeat=s.repeat) for s in splits]


def in_full(splits: Sequence[Split], rows: int) -> list[Split]:
    """The splits with both their training and test rows listed, and neither left as `None`."""
    every = np.arange(rows)
    return [
        Split(train=every.repeat(s.counts(rows)), test=s.held_out(rows), repeat=s.repeat)
        for s in splits
    ]


def checked(splits: Sequence[Split], population: Population) -> list[Split]:
    """Raises `ValueError` for splits that would let test rows, or their groups, into training."""
    rows = len(population)
    parts = [part for s in splits for part in (s.train, s.test) if part is not None and len(part)]
    if not parts:
        raise ValueError("there are no splits, or they name no rows")
    for start in range(0, len(parts), 64):
        indices = np.concatenate(parts[start : start + 64])
        if indices.dtype.kind not in "iu" or indices.min() < 0 or indices.max() >= rows:
            raise ValueError(f"rows must be whole numbers from 0 to {rows - 1}")
    for number, split in enumerate(splits):
        if fault := _fault(split, population):
            raise ValueError(f"split {number} {fault}")
    return list(splits)


def _fault(split: Split, population: Population) -> str | None:
    rows = len(population)
    if split.test is not None and len(split.test) > 1 and np.bincount(split.test).max() > 1:
        return "tests a row twice"
    if not (rows - len(split.held_out(rows)) if split.train is None else len(split.train)):
        return "has no training rows"
    has_groups = population.unit_count < rows
    if has_groups or (split.train is not None and split.test is not None):
        trained = np.zeros(population.unit_count, dtype=bool)
        trained[population.units[split.counts(rows) > 0]] = True
        if trained[population.units[split.held_out(rows)]].any():
            return f"has a {'group' if has_groups else 'row'} in both its training and test parts"
    return None
