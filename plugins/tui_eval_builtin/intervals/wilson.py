from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bounds, Floats, Interval, Spread
from tui_eval_builtin.intervals.binomial import rate_and_rows
from tui_eval_builtin.intervals.quantiles import normal_quantile


@dataclass(frozen=True, kw_only=True)
class Wilson(Interval):
    """Wilson's score interval: the default for rates

    (p + z²/2n ± z·√(p(1 − p)/n + z²/4n²))/(1 + z²/n), for a rate p on n rows and the normal
    quantile z. It stays sensible with few errors, or none. Cross-validation counts n = N/1.44
    rows, as its fits overlap. Groups and blocks of time count as the independent rows that they
    are worth.

    Source: Wilson (1927), Probable inference, the law of succession, and statistical inference.
    For groups, Korn and Graubard (1998).

    French: intervalle de Wilson, intervalle du score.
    """

    uses_inflation = True

    def bounds(self, spread: Spread) -> Bounds:
        low, high = score_interval(*rate_and_rows(spread), spread.confidence)
        return spread.metric.from_loss(low), spread.metric.from_loss(high)

    def describe(self) -> str:
        return "Wilson"


def score_interval(p: Floats, n: Floats | float, confidence: float) -> Bounds:
    z = normal_quantile(confidence)
    centre = (p + z**2 / (2 * n)) / (1 + z**2 / n)
    margin = z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    # Rounding must not leave a rate of 0 or 1 outside its own interval.
    return np.minimum(centre - margin, p), np.maximum(centre + margin, p)
