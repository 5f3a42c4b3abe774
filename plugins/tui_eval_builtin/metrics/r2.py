import math
from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import Floats, Metric, Predictions, ordinary_unit, weighted_mean
from tui_eval_builtin.metrics.mse import MeanSquaredError

_ROUNDING = 1e-12


@dataclass(frozen=True, kw_only=True)
class RSquared(Metric):
    """Share of the target's variance that the model explains

    1 − Σ(y − ŷ)²/Σ(y − ȳ)², over the rows scored. 1 is perfect, 0 is as good as their mean, and
    a worse model is negative. Use it to report an error without units. Held-out rows are pooled
    first, so it is defined under leave-one-out. It is undefined where y is constant.

    Source: Kvålseth (1985), Cautionary note about R².

    French: coefficient de détermination.
    """

    tasks = ("regression",)
    higher_is_better = True
    lowest = -math.inf
    highest = 1.0
    sampling_weights = True

    def scores(self, predictions: Predictions, weights: Floats | None = None) -> Floats:
        if (unit := ordinary_unit(np.abs(predictions.truth).max(initial=0))) != 1:
            predictions = replace(
                predictions, truth=predictions.truth / unit, values=predictions.values / unit
            )
        # Centred first, so that a large offset costs no digits.
        truth = predictions.truth - weighted_mean(predictions.truth, None)
        mean_square = weighted_mean(np.square(truth), weights)
        variance = mean_square - np.square(weighted_mean(truth, weights))
        variance = np.where(variance > _ROUNDING * mean_square, variance, np.nan)
        return np.asarray(1 - MeanSquaredError().scores(predictions, weights) / variance)

    def describe(self) -> str:
        return "coefficient of determination"
