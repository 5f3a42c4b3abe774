"""What a file holds to compare models with: columns of predictions, and the target's own past."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_eval._core.scores.predictions import Output
from tui_eval._core.support.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class PredictionColumn:
    """Predictions that were made elsewhere, for every data row of a file."""

    name: str
    output: Output
    """Unlike a model's, a column's scores only rank: none of them calls a row positive."""
    values: Floats
    """As `Predictions.values`, with NaN in the rows that have none."""

    @cached_property
    def known(self) -> Bools:
        return np.asarray(~np.isnan(self.values.reshape(len(self.values), -1)).any(axis=1))


@dataclass(frozen=True, eq=False, kw_only=True)
class History:
    """The target of every data row of a file, with NaN for a gap, and when it was seen."""

    y: Floats
    times: Floats | None
    """`None` where the file's order stands for time."""
    series: Ints
    """Each row's position in `series_names`."""
    series_names: tuple[str, ...] = ("",)
