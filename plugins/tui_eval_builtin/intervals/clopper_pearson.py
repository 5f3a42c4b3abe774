from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bounds, Interval, Spread
from tui_eval_builtin.intervals.binomial import rate_and_rows


@dataclass(frozen=True, kw_only=True)
class ClopperPearson(Interval):
    """The exact binomial interval for rates

    For k errors in n rows at confidence 1 − η, from the η/2 quantile of Beta(k, n − k + 1) to the
    1 − η/2 quantile of Beta(k + 1, n − k). On independent test rows it never covers less than it
    claims, at the price of being wider than wilson. Use it when errors are very rare, or when a
    standard demands it.

    Source: Clopper and Pearson (1934), The use of confidence or fiducial limits illustrated in
    the case of the binomial.

    French: intervalle exact de Clopper-Pearson.
    """

    uses_inflation = True

    def bounds(self, spread: Spread) -> Bounds:
        from scipy.special import betaincinv

        rate, n = rate_and_rows(spread)
        k, tail = rate * n, (1 - spread.confidence) / 2
        low = np.where(rate == 0, 0.0, betaincinv(k, n - k + 1, tail))
        high = np.where(rate == 1, 1.0, betaincinv(k + 1, n - k, 1 - tail))
        return spread.metric.from_loss(low), spread.metric.from_loss(high)

    def describe(self) -> str:
        return "Clopper-Pearson"
