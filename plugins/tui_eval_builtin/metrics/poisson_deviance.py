from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Metric, Predictions

_FLOOR = 1e-6


@dataclass(frozen=True, kw_only=True)
class PoissonDeviance(Metric):
    """Mean Poisson deviance, for counts

    The mean of 2(y·ln(y/ŷ) − y + ŷ). A miss counts against the size of the count, so 2 for 1 costs
    far more than 101 for 100. It selects under --exposure. No prediction counts as less than a
    millionth of the true count, so predicting 0 where there was 1 costs 26, not infinity.

    Source: McCullagh and Nelder (1989), Generalized Linear Models, 2.3.

    French: déviance de Poisson.
    """

    tasks = ("regression",)
    counts_only = True

    def losses(self, predictions: Predictions) -> Floats:
        truth = predictions.truth
        means = np.maximum(predictions.values, _FLOOR * truth)
        ratios = np.divide(truth, means, out=np.ones_like(means), where=truth > 0)
        return np.asarray(2 * (truth * np.log(ratios) - truth + means)).clip(min=0)

    def describe(self) -> str:
        return "mean Poisson deviance"
