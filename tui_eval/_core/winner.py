"""The selected candidate, refitted on all rows."""

from dataclasses import dataclass

import numpy as np

from tui_eval._core.arrays import Floats
from tui_eval._core.dataset import Feature
from tui_eval._core.fitting import FittedModel
from tui_eval._core.kinds.family import Output
from tui_eval._core.predictions import Predictions
from tui_eval._core.preprocessing import Preprocessing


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

    def predict(self, x: Floats) -> Predictions:
        """For rows laid out as `Dataset.x`. Their `truth` is unknown, and left at zero."""
        return Predictions(
            truth=np.zeros(len(x), dtype=np.intp),
            values=self.model.predict(self.preprocessing.apply(x)),
            classes=len(self.classes),
            positive=self.positive,
            threshold=None if self.threshold is None else np.array(self.threshold),
        )
