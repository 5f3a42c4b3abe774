from dataclasses import dataclass

from tui_eval.api import Bounds, Interval, Spread
from tui_eval_builtin.intervals.quantiles import normal_quantile


@dataclass(frozen=True, kw_only=True)
class Normal(Interval):
    """The textbook interval: the mean ± z standard errors

    e ± c·z·s/√m, for m losses of mean e and deviation s, and the normal quantile z. c is 1 on
    test rows and 1.2 under cross-validation. Use it on thousands of rows, or to compare with other
    tools. With few errors or skewed losses it covers too little, and with no error it has no width.

    Source: Bayle, Bayle, Janson and Mackey (2020), Cross-validation confidence intervals for
    test error.

    French: intervalle asymptotique, approximation normale.
    """

    uses_inflation = True

    def bounds(self, spread: Spread) -> Bounds:
        losses = spread.losses()
        margin = spread.inflation * normal_quantile(spread.confidence) * losses.standard_error
        low, high = losses.mean - margin, losses.mean + margin
        return spread.metric.from_loss(low), spread.metric.from_loss(high)
