"""Splits files: JSON, with 0-based positions among a file's data rows."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tui_eval._core.splitting.splits import Split
from tui_eval._core.support import limits
from tui_eval._core.support.arrays import Ints
from tui_eval._core.support.errors import InputError, suggest
from tui_eval._core.support.formats import check_format
from tui_eval._store.files import read_text, replacing

FORMAT = 1
_PARTS = ("train", "test")
_KEYS = (*_PARTS, "repeat")
_SHAPE = 'It should look like {"splits": [{"train": [0, 2], "test": [1]}]}.'


def read_splits(path: Path, rows: int) -> list[Split]:
    """The splits of a data file that has so many rows."""
    subject = f'The splits file "{path}"'
    try:
        document = json.loads(read_text(path, "splits file", "splits"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{subject} is not JSON: {error}. {_SHAPE}", "splits") from None
    if isinstance(document, dict):
        check_format(document.get("format", FORMAT), FORMAT, subject, "splits")
    entries = document.get("splits") if isinstance(document, dict) else None
    if not isinstance(entries, list) or not entries:
        raise InputError(f"{subject} has no list of splits. {_SHAPE}", "splits")
    if len(entries) > limits.SPLITS:
        raise InputError(f"{subject} is over the limit of {limits.SPLITS:,} splits.", "splits")
    splits = []
    for number, entry in enumerate(entries):
        try:
            splits.append(_split(entry, rows))
        except ValueError as fault:
            raise InputError(f"{subject}, split {number}: {fault}", "splits") from None
    return splits


def write_splits(path: Path, splits: Sequence[Split]) -> None:
    """One split to a line."""
    with replacing(path) as stream:
        stream.write(b'{"format": %d, "splits": [' % FORMAT)
        for number, split in enumerate(splits):
            parts = {"train": split.train, "test": split.test}
            entry = {name: part.tolist() for name, part in parts.items() if part is not None}
            stream.write(b",\n" if number else b"\n")
            stream.write(json.dumps({**entry, "repeat": int(split.repeat)}).encode())
        stream.write(b"\n]}\n")


def _split(entry: object, rows: int) -> Split:
    if not isinstance(entry, dict):
        raise ValueError(f"it is not an object. {_SHAPE}")
    for key in entry.keys() - _KEYS:
        raise ValueError(f'"{key}" is not known. {suggest(key, _KEYS)}')
    train, test = (_positions(entry.get(part), part, rows) for part in _PARTS)
    if train is None and test is None:
        raise ValueError('it needs "train", "test" or both.')
    repeat = entry.get("repeat", 0)
    if not _is_whole(repeat) or not 0 <= repeat <= limits.SPLITS:
        raise ValueError(f'"repeat" must be a whole number from 0 to {limits.SPLITS:,}.')
    return Split(train=train, test=test, repeat=int(repeat))


def _positions(given: object, part: str, rows: int) -> Ints | None:
    if given is None:
        return None
    # R writes a list of one as a bare number.
    values: list[Any] = given if isinstance(given, list) else [given]
    if set(map(type, values)) != {int} and not all(map(_is_whole, values)):
        raise ValueError(f'"{part}" must be a list of whole numbers.')
    for value in (min(values, default=0), max(values, default=0)):
        if not 0 <= value < rows:
            raise ValueError(
                f'"{part}" names row {value}, but positions count from 0 and the data has '
                f"{rows:,} rows, so they run to {rows - 1}."
            )
    return np.array(values, dtype=np.intp)


def _is_whole(value: object) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())
