"""One model's predictions for rows that it was not fitted on."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tui_eval._core.scores.predictions import Output, Predictions
from tui_eval._core.support.arrays import Bools, Ints


@dataclass(frozen=True, eq=False, kw_only=True)
class PredictionSet:
    """Predictions beside the truth, from folds, a test file or a column: each row once."""

    predictions: Predictions
    output: Output
    source: Literal["data", "test"]
    """The file that the rows are in."""
    positions: Ints
    """Among the data rows of that file, ascending."""
    folds: Ints
    """Which fit predicted each row, from 0."""
    groups: Ints | None
    """Each row's group or block of time, from 0. `None` where the rows are independent."""
    _periods: Ints | None = None
    """In time order, each row's period."""
    _seed: int = 0
    """The seed of the resamples that intervals draw."""
    _test_to_train: float = math.nan

    def on_rows(self, rows: Bools | Ints) -> PredictionSet:
        """Only these rows, with their folds and groups numbered again from 0."""

        def renumbered(codes: Ints) -> Ints:
            return np.unique(codes[rows], return_inverse=True)[1]

        return replace(
            self,
            predictions=self.predictions.on_rows(rows),
            positions=self.positions[rows],
            folds=renumbered(self.folds),
            groups=None if self.groups is None else renumbered(self.groups),
            _periods=None if self._periods is None else renumbered(self._periods),
        )
