from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats
from tui_eval_builtin.metrics.mse import MeanSquaredError


@dataclass(frozen=True, kw_only=True)
class RootMeanSquaredError(MeanSquaredError):
    """Root mean squared error, in the target's own units

    The square root of mse. Use it to report an error that readers can compare with the target.
    Its interval is the square root of that of mse.

    Source: Hyndman and Koehler (2006), Another look at measures of forecast accuracy.

    French: racine de l'erreur quadratique moyenne.
    """

    def from_loss(self, mean_loss: Floats) -> Floats:
        # The low end of an interval can fall below zero.
        return np.sqrt(np.maximum(mean_loss, 0.0))

    def to_loss(self, scores: Floats) -> Floats:
        return np.square(scores)

    def describe(self) -> str:
        return "root mean squared error"
