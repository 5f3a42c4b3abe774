from dataclasses import dataclass

import numpy as np

from tui_eval.api import MEAN_CHANGE, Floats, Metric, Predictions


@dataclass(frozen=True, kw_only=True)
class MeanAbsoluteScaledError(Metric):
    """Mean absolute scaled error, for forecasts

    The mean of |y − ŷ| over the series' mean absolute change across one season, up to the origin.
    Below 1, a forecast misses by less than the series usually changes in a season. Large and small
    series count alike. It favours the median, so for series that are mostly 0 use rmsse.

    Source: Hyndman and Koehler (2006), Another look at measures of forecast accuracy.

    French: erreur absolue moyenne mise à l'échelle.
    """

    tasks = ("regression",)
    forecasts_only = True

    def losses(self, predictions: Predictions) -> Floats:
        assert predictions.info is not None
        misses = np.abs(predictions.values - predictions.truth)
        return np.asarray(misses / predictions.info.columns[MEAN_CHANGE])

    def describe(self) -> str:
        return "mean absolute scaled error"
