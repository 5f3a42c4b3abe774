"""What belongs to each row besides its features and its target."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from tui_eval._core.support.arrays import Bools, Floats, Ints

MEAN_CHANGE, ROOT_MEAN_SQUARE_CHANGE = "mean change", "root mean square change"
"""In a forecast, the keys in `RowInfo.columns` of its series' change over a season, so far."""


@dataclass(frozen=True, eq=False, kw_only=True)
class RowInfo:
    """Each array has one entry for each row, and `take` keeps them all in step."""

    positions: Ints
    """Each row's 0-based position among the file's data rows. A dataset's ascend."""
    groups: Ints | None = None
    times: Floats | None = None
    origins: Floats | None = None
    """In a forecast, the last time that each row may know of. Both then count whole steps."""
    weights: Floats | None = None
    """How much each row counts, in fits and in scores. Positive, with a mean of about 1."""
    precisions: Floats | None = None
    """How much more each row counts in fits alone, as a rate does over a longer exposure."""
    offsets: Floats | None = None
    """With `scales`, for a target that is best learnt in each row's own units, as a count over
    an exposure is. Models learn (target − offset) / scale, and are scored on the target itself.
    """
    scales: Floats | None = None
    columns: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """By name, other numbers or labels that a metric or an evaluator reads."""

    def take(self, rows: Ints | Bools | slice) -> RowInfo:
        def taken(value: Any) -> Any:
            if isinstance(value, Mapping):
                return {name: own[rows] for name, own in value.items()}
            return None if value is None else value[rows]

        return RowInfo(**{name: taken(value) for name, value in vars(self).items()})

    @property
    def fit_weights(self) -> Floats | None:
        """How much each row counts in a fit. `None` where they all count alike."""
        if self.weights is None or self.precisions is None:
            return self.precisions if self.weights is None else self.weights
        return self.weights * self.precisions

    def to_model_units(self, y: Floats) -> Floats:
        """The target as models learn it."""
        y = y if self.offsets is None else y - self.offsets
        return y if self.scales is None else y / self.scales

    def to_target_units(self, predicted: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """Models' (..., rows) predictions for these rows, as predictions of the target."""
        predicted = predicted if self.scales is None else predicted * self.scales[rows]
        return predicted if self.offsets is None else predicted + self.offsets[rows]
