from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Metric, Predictions

_SMALLEST = float(np.finfo(np.float64).eps)


@dataclass(frozen=True, kw_only=True)
class LogLoss(Metric):
    """Mean surprise at the true class (cross-entropy)

    The mean of −ln p, where p is the probability given to the true class. Use it when the
    probabilities themselves matter. It punishes confident mistakes hard: a probability of 0, as
    trees and k-NN can give, counts as 2.2e-16 and costs 36. brier is gentler.

    Source: Good (1952), Rational decisions.

    French: perte logarithmique, entropie croisée.
    """

    tasks = ("classification",)
    needs = "probabilities"

    def losses(self, predictions: Predictions) -> Floats:
        truth = predictions.truth
        of_true_class = predictions.values[..., np.arange(len(truth)), truth]
        return np.asarray(-np.log(np.clip(of_true_class, _SMALLEST, 1 - _SMALLEST)))

    def describe(self) -> str:
        return "log loss"
