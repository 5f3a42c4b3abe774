"""Finding rows that repeat one another more often than chance explains."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._data.table import Column

_FEWEST_COPIES, _HARMLESS_SHARE = 3, 0.005
_FIRST_COLUMNS = 30
_FEW_VALUES_AGREE = 0.05

Hashes = NDArray[np.uint64]


def has_copies(columns: Sequence[Column], rows: Ints) -> bool:
    """Whether enough of `rows` agree in all of `columns`, and not by coincidence."""
    fewest = max(_FEWEST_COPIES, _HARMLESS_SHARE * len(rows))
    # One measurement that hardly repeats settles most tables.
    for column in columns[:_FIRST_COLUMNS]:
        if not column.is_whole:
            if len(rows) - _distinct(column.values[rows].view(np.uint64)) < fewest:
                return False
            break
    hashes = _hashes((column.values[rows] for column in columns), len(rows))
    distinct = _distinct(hashes)
    if len(rows) - distinct < fewest:
        return False
    # Columns of few values make equal rows by chance, as shuffling each of them shows.
    rng = np.random.default_rng(0)
    shuffled = _hashes((rng.permutation(column.values[rows]) for column in columns), len(rows))
    if len(rows) - distinct <= 2 * (len(rows) - _distinct(shuffled)):
        return False
    # Related columns make more. But such chance also makes rows that differ in one cell only.
    near_copies = 0.0
    for place, column in enumerate(columns[:_FIRST_COLUMNS]):
        values = column.values[rows]
        # Rows that differ only in a column of many values say little of chance agreement.
        agreeing = np.square(np.unique_counts(values).counts / len(rows)).sum()
        near = distinct - _distinct(hashes - _hashed(values, place))
        near_copies += near * min(1, agreeing / _FEW_VALUES_AGREE)
    return bool(2 * near_copies < np.count_nonzero(np.unique_counts(hashes).counts > 1))


def copy_groups(columns: Sequence[Column], rows: Ints) -> Ints:
    """A number for each of `rows`, from 0 in order of appearance, which its copies share."""
    hashes = _hashes((column.values[rows] for column in columns), len(rows))
    _, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    return np.unique_inverse(first[inverse]).inverse_indices


def _distinct(hashes: Hashes) -> int:
    return int(np.count_nonzero(np.diff(np.sort(hashes)))) + 1


def _hashes(columns: Iterable[Floats], rows: int) -> Hashes:
    """A sum over the columns, so that one can be taken out again."""
    hashes = np.zeros(rows, dtype=np.uint64)
    for place, values in enumerate(columns):
        hashes += _hashed(values, place)
    return hashes


def _hashed(values: Floats, place: int) -> Hashes:
    bits = values.view(np.uint64) + np.uint64(place)
    for _ in range(2):
        bits ^= bits >> np.uint64(32)
        bits *= np.uint64(0x9E3779B97F4A7C15)
    return bits
