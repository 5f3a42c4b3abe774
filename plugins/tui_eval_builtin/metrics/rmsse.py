from dataclasses import dataclass

import numpy as np

from tui_eval.api import ROOT_MEAN_SQUARE_CHANGE, Floats, Metric, Predictions


@dataclass(frozen=True, kw_only=True)
class RootMeanSquaredScaledError(Metric):
    """Root mean squared scaled error, for forecasts

    As mase, with squares: each (y − ŷ)² is divided by the series' mean squared change across one
    season, up to the origin. It favours the mean, so it suits series that are mostly 0, and
    forecasts that will be added up.

    Source: Hyndman and Koehler (2006), Another look at measures of forecast accuracy.

    French: racine de l'erreur quadratique moyenne mise à l'échelle.
    """

    tasks = ("regression",)
    forecasts_only = True

    def losses(self, predictions: Predictions) -> Floats:
        assert predictions.info is not None
        misses = predictions.values - predictions.truth
        return np.asarray(np.square(misses / predictions.info.columns[ROOT_MEAN_SQUARE_CHANGE]))

    def from_loss(self, mean_loss: Floats) -> Floats:
        return np.sqrt(np.maximum(mean_loss, 0.0))

    def to_loss(self, scores: Floats) -> Floats:
        return np.square(scores)

    def describe(self) -> str:
        return "root mean squared scaled error"
