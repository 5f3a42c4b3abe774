"""One candidate's records under one split set, merged in the order of the splits."""

from __future__ import annotations

import os
import tempfile
from collections import defaultdict

import numpy as np

from tui_eval._core.results.journal import Record
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import RunFailed
from tui_eval._engine.execution.job import PREDICTIONS, ROW_LOSSES

_IN_MEMORY_BYTES = 2**30
_FILE_CELLS = 2**25


class SpillBuffer:
    """Keeps arrays in memory up to a budget, and further ones in temporary files."""

    def __init__(self, budget: int = _IN_MEMORY_BYTES) -> None:
        self._budget = budget
        self._free: Floats = np.empty(0)

    def keep(self, array: Floats) -> Floats:
        self._budget -= array.nbytes
        if self._budget >= 0:
            return array
        if len(self._free) < array.size:
            self._free = _mapped(max(array.size, _FILE_CELLS))
        kept, self._free = self._free[: array.size].reshape(array.shape), self._free[array.size :]
        kept[...] = array
        return kept


def _mapped(cells: int) -> Floats:
    try:
        with tempfile.TemporaryFile() as file:
            # Reserved now, as a full disk would otherwise kill the process at a later write.
            if hasattr(os, "posix_fallocate"):
                os.posix_fallocate(file.fileno(), 0, cells * 8)
            return np.asarray(np.memmap(file, dtype=np.float64, mode="w+", shape=cells))
    except OSError as error:
        raise RunFailed(
            f"The held-out predictions do not fit in the temporary folder ({error.strerror}). "
            "Set TMPDIR to a larger one, or use fewer candidates or repeats."
        ) from error


class PredictionStore:
    """One candidate's results, block by block.

    Blocks may arrive in any order. Each is held back until all earlier ones have arrived.
    """

    def __init__(self, buffer: SpillBuffer) -> None:
        self.splits_done = 0
        self._buffer = buffer
        self._early: dict[int, tuple[range, Record]] = {}
        self._pieces: dict[str, list[Floats]] = defaultdict(list)

    def add(self, block: range, record: Record) -> None:
        self._early[block.start] = (block, record)
        while self.splits_done in self._early:
            block, record = self._early.pop(self.splits_done)
            self.splits_done = block.stop
            for name, array in record.items():
                pieces = self._pieces[name]
                if name.endswith(ROW_LOSSES) and pieces:
                    pieces[0] = pieces[0] + array
                else:
                    pieces.append(self._buffer.keep(array) if name == PREDICTIONS else array)

    def __getitem__(self, name: str) -> Floats:
        pieces = self._pieces[name]
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
