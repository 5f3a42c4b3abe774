"""The selected candidate, refitted on all rows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from tui_eval._core.data.dataset import Feature
from tui_eval._core.data.preprocessing import Preprocessing
from tui_eval._core.models.fitting import FittedModel
from tui_eval._core.models.new_levels import averaging_new_levels
from tui_eval._core.models.scope import Scope
from tui_eval._core.scores.prediction_intervals import PredictionIntervals
from tui_eval._core.scores.predictions import Output, Predictions
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.saved_names import saved_as


@saved_as("winner")
@dataclass(frozen=True, eq=False, kw_only=True)
class FittedWinner:
    label: str
    features: tuple[Feature, ...]
    target: str
    classes: tuple[str, ...]
    positive: int | None
    output: Output
    threshold: float | None
    lowest: Floats
    """Of each column, over the training rows."""
    highest: Floats
    preprocessing: Preprocessing
    model: FittedModel
    intervals: PredictionIntervals | None = None
    """For a numeric target. None where no held-out errors were kept."""
    scope: Scope = field(default_factory=Scope)
    """The new rows that its final estimate holds for."""
    level_shares: Mapping[str, Floats] = field(default_factory=dict)
    """By category, for those that have an empty level: each level's share of the training rows."""
    non_negative: bool = False
    """Its predictions and their intervals stop at 0."""

    def without_unused_features(self) -> FittedWinner:
        """Less the many-level categories and texts that it does not use: new rows may lack them.

        Texts are the last columns, so no recoding moves when they go.
        """
        before, widths = self.preprocessing, [feature.width for feature in self.features]
        is_code = np.array([feature.coded for feature in self.features], bool)
        is_text = np.array([feature.words for feature in self.features], bool)
        unused = (is_code & (not before.recodings)) | (is_text & ~before.kept[-1:])
        if not unused.any():
            return self
        used = np.repeat(~unused, widths)
        return replace(
            self,
            features=tuple(compress(self.features, ~unused)),
            lowest=self.lowest[used],
            highest=self.highest[used],
            preprocessing=replace(before, fills=before.fills[used], kept=before.kept[used]),
        )

    def predict(self, x: Floats) -> Predictions:
        """For rows laid out as `Dataset.x`. Their `truth` is unknown, and left at zero."""
        values = averaging_new_levels(self._predict, x, self.features, self.level_shares)
        return Predictions(
            truth=np.zeros(len(x), dtype=np.intp),
            values=values,
            classes=len(self.classes),
            positive=self.positive,
            threshold=None if self.threshold is None else np.array(self.threshold),
        )

    def _predict(self, x: Floats) -> Floats:
        values = self.model.predict(self.preprocessing.apply(x))
        return np.maximum(values, 0) if self.non_negative else values
