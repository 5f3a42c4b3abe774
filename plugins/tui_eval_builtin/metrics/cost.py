from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Metric, Predictions, option


@dataclass(frozen=True, kw_only=True)
class Cost(Metric):
    """Mean cost of the mistakes, for two classes

    (miss·FN + false-alarm·FP)/rows. Use it when one kind of mistake is worse, and set it with
    --cost. A row is then called positive from p = false-alarm/(false-alarm + miss), which is the
    cheapest rule if the probabilities are calibrated.

    Source: Elkan (2001), The foundations of cost-sensitive learning.

    French: coût moyen des erreurs.
    """

    miss: float = option(1.0, minimum=0, help="Of a positive row that is called negative")
    false_alarm: float = option(1.0, minimum=0, help="Of a negative row that is called positive")

    tasks = ("classification",)

    def limits(self, classes: int) -> tuple[float, float]:
        return self.lowest, max(self.miss, self.false_alarm)

    def losses(self, predictions: Predictions) -> Floats:
        stakes = np.where(predictions.truth == predictions.positive, self.miss, self.false_alarm)
        return np.where(predictions.labels == predictions.truth, 0.0, stakes)

    def describe(self) -> str:
        return "mean cost"
