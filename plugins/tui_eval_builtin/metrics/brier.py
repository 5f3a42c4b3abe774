from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Metric, Predictions


@dataclass(frozen=True, kw_only=True)
class Brier(Metric):
    """Mean squared error of the probabilities

    The mean of (p − y)², where p is the probability of the positive class and y is 1 for its
    rows, else 0. With more than two classes it is summed over them, and runs up to 2. Use it when
    the probabilities matter. It also tells close models apart on fewer rows than error does.

    Source: Brier (1950), Verification of forecasts expressed in terms of probability.

    French: score de Brier.
    """

    tasks = ("classification",)
    needs = "probabilities"
    highest = 2.0

    def limits(self, classes: int) -> tuple[float, float]:
        return self.lowest, 1.0 if classes == 2 else self.highest

    def losses(self, predictions: Predictions) -> Floats:
        truth, positive = predictions.truth, predictions.positive
        if positive is not None:
            return np.asarray(np.square(predictions.values[..., positive] - (truth == positive)))
        misses = predictions.values - (truth[:, np.newaxis] == np.arange(predictions.classes))
        return np.asarray(np.einsum("...k,...k->...", misses, misses))

    def describe(self) -> str:
        return "Brier score"
