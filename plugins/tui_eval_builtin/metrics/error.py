from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Metric, Predictions


@dataclass(frozen=True, kw_only=True)
class ErrorRate(Metric):
    """Share of rows given the wrong class

    Wrong rows / all rows. It is the default for classes. When one class is rare, always naming
    the common one scores well: use balanced-accuracy, auc or log-loss instead.

    Source: Hastie, Tibshirani and Friedman (2009), The Elements of Statistical Learning, 7.2.

    French: taux d'erreur.
    """

    tasks = ("classification",)
    highest = 1.0
    rate = True

    def losses(self, predictions: Predictions) -> Floats:
        return np.not_equal(predictions.labels, predictions.truth).astype(np.float64)

    def describe(self) -> str:
        return "error rate"
