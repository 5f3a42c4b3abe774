from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Metric, Predictions, weighted_mean


@dataclass(frozen=True, kw_only=True)
class MeanAbsoluteError(Metric):
    """Mean absolute error, in the target's own units

    The mean of |y − ŷ|. Use it when the target has outliers: they sway it less than mse, and its
    interval is more trustworthy under heavy tails.

    Source: Hyndman and Koehler (2006), Another look at measures of forecast accuracy.

    French: erreur absolue moyenne.
    """

    tasks = ("regression",)
    sampling_weights = True

    def losses(self, predictions: Predictions) -> Floats:
        residuals: Floats = predictions.values - predictions.truth
        return np.abs(residuals, out=residuals)

    def no_information_loss(self, predictions: Predictions) -> Floats:
        # With y centred, and k of its N values below ŷ: Σ|y − ŷ| = (2k − N)·ŷ − 2·(their sum).
        centre, order = (
            weighted_mean(predictions.truth, predictions.weights),
            predictions.truth.argsort(),
        )
        truth, predicted = predictions.truth[order] - centre, predictions.values - centre
        weights, places = (
            predictions.weighted(np.ones(len(truth)))[order],
            truth.searchsorted(predicted),
        )
        below, sum_below = (np.append(0.0, v.cumsum())[places] for v in (weights, weights * truth))
        distances = (2 * below - weights.sum()) * predicted - 2 * sum_below
        return np.asarray(weighted_mean(distances, predictions.weights) / weights.sum())

    def describe(self) -> str:
        return "mean absolute error"
