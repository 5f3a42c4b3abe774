from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Metric, Predictions


@dataclass(frozen=True, kw_only=True)
class MeanAbsoluteError(Metric):
    """Mean absolute error, in the target's own units

    The mean of |y − ŷ|. Use it when the target has outliers: they sway it less than mse, and its
    interval is more trustworthy under heavy tails.

    Source: Hyndman and Koehler (2006), Another look at measures of forecast accuracy.

    French: erreur absolue moyenne.
    """

    tasks = ("regression",)

    def losses(self, predictions: Predictions) -> Floats:
        residuals: Floats = predictions.values - predictions.truth
        return np.abs(residuals, out=residuals)

    def no_information_loss(self, predictions: Predictions) -> Floats:
        # With y centred, and k of its N values below ŷ: Σ|y − ŷ| = (2k − N)·ŷ − 2·(their sum).
        centre = predictions.truth.mean()
        truth, predicted = np.sort(predictions.truth - centre), predictions.values - centre
        below = np.searchsorted(truth, predicted)
        sum_below = np.concatenate([[0.0], np.cumsum(truth)])[below]
        distances = (2 * below - len(truth)) * predicted - 2 * sum_below
        return np.asarray(distances.mean(axis=-1) / len(truth))

    def describe(self) -> str:
        return "mean absolute error"
