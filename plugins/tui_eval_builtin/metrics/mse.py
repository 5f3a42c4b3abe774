from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Metric, Predictions, weighted_mean


@dataclass(frozen=True, kw_only=True)
class MeanSquaredError(Metric):
    """Mean squared error

    The mean of (y − ŷ)². It is the default for a numeric target, and what least squares
    minimises. A few large errors can dominate it: if the target has outliers, look at mae too.

    Source: Hastie, Tibshirani and Friedman (2009), The Elements of Statistical Learning, 7.2.

    French: erreur quadratique moyenne.
    """

    tasks = ("regression",)
    sampling_weights = True

    def losses(self, predictions: Predictions) -> Floats:
        residuals: Floats = predictions.values - predictions.truth
        return np.square(residuals, out=residuals)

    def no_information_loss(self, predictions: Predictions) -> Floats:
        # Over all pairs, y and ŷ are independent, so the cross term vanishes.
        truth, weights = predictions.truth, predictions.weights
        centre = weighted_mean(truth, weights)
        variance = weighted_mean(np.square(truth - centre), weights)
        return variance + weighted_mean(np.square(predictions.values - centre), weights)

    def describe(self) -> str:
        return "mean squared error"
