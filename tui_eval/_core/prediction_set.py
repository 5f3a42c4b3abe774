"""One model's predictions for rows that it was not fitted on."""

import math
from dataclasses import dataclass
from typing import Literal

from tui_eval._core.arrays import Ints
from tui_eval._core.kinds.family import Output
from tui_eval._core.predictions import Predictions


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
    _seed: int = 0
    """Of the resamples that intervals draw."""
    _test_to_train: float = math.nan
