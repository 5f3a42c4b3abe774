"""Predictions beside the truth, for one model or many at once."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.support.arrays import Bools, Floats, Ints, Targets

Output: TypeAlias = Literal["labels", "scores", "probabilities"]
"""What a classifier predicts. Scores rank rows; probabilities also sum to 1."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Predictions:
    """Leading axes, written `...`, run over candidates and splits. One model has none."""

    truth: Targets
    """One value or class code per row."""
    values: Floats
    """(..., rows) for regression; (..., rows, classes) probabilities or scores otherwise."""
    classes: int = 0
    positive: int | None = None
    """The positive class's code, where there are exactly two."""
    threshold: Floats | None = None
    """(...): the value from which a row is called positive. Without one the highest value wins."""
    info: RowInfo | None = None
    """What else is known of these rows."""

    @property
    def weights(self) -> Floats | None:
        """How much each row counts in a score. `None` where they all count alike."""
        return None if self.info is None else self.info.weights

    def weighted(self, counts: Floats) -> Floats:
        """(..., rows): how much each row counts in a score if it is taken `counts` times."""
        return counts if self.weights is None else counts * self.weights

    @cached_property
    def labels(self) -> Ints:
        """(..., rows): the class that each row is called."""
        if self.threshold is None or self.positive is None:
            highest: Ints = self.values.argmax(axis=-1)
            return highest
        called = self.values[..., self.positive] >= self.threshold[..., np.newaxis]
        return (called if self.positive else ~called).view(np.int8)

    def confusion(self) -> Ints | Floats:
        """One model's weighted counts, with true classes in rows and predicted ones in columns."""
        cells = np.bincount(self.truth * self.classes + self.labels, self.weights, self.classes**2)
        return cells.reshape(self.classes, self.classes)

    def on_rows(self, rows: Ints | Bools | slice) -> Predictions:
        values = self.values[..., rows, :] if self.classes else self.values[..., rows]
        info = self.info and self.info.take(rows)
        return replace(self, truth=self.truth[rows], values=values, info=info)

    def at(self, index: int | slice | Ints | tuple[slice, None] | None) -> Predictions:
        """Indexes the leading axes."""
        threshold = None if self.threshold is None else np.asarray(self.threshold[index])
        return replace(self, values=self.values[index], threshold=threshold)


def weighted_mean(values: Floats | Bools, weights: Floats | None) -> Floats:
    """The mean over the last axis, with broadcasting. NaN where the weights sum to zero."""
    with np.errstate(invalid="ignore", divide="ignore"):
        if weights is None:
            return np.asarray(values.sum(axis=-1) / values.shape[-1])
        if weights.ndim == 2 and values.ndim == 3 and values.shape[1] == 1:
            # Every candidate under every resample is one matrix product.
            return np.asarray(values[:, 0] @ weights.T / weights.sum(axis=-1))
        return np.asarray(np.vecdot(values, weights) / weights.sum(axis=-1))
