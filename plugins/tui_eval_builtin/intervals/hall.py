from dataclasses import dataclass

import numpy as np

from tui_eval.api import CROSS_VALIDATION_INFLATION, Bounds, Floats, Interval, Spread
from tui_eval_builtin.intervals.quantiles import student_quantile

_FEW_GROUPS = 20


@dataclass(frozen=True, kw_only=True)
class Hall(Interval):
    """A t interval corrected for skew: the default for losses

    [e − c·g(t)·s/√m, e − c·g(−t)·s/√m], for m losses of mean e, deviation s and skewness γ. t is
    Student's quantile, a = γ/√m, and g(x) = (3/a)(∛(1 + a(x − a/6)) − 1). c is 1 on test rows, and
    1.2 under cross-validation or with fewer than 20 groups. Most squared errors are small and a few
    are large, so the interval reaches further up than down.

    It also allows for what is too rare to have been seen: for classes a few more mistakes, and for
    a number, where the errors have a heavy tail, a few more large ones.

    Under weights, m is the effective number, and it also covers e·exp(±c·t·s/(e·√m)).

    Source: Hall (1992), On the removal of skewness by transformation. The factor 1.2 comes from
    simulation.

    French: intervalle de Student corrigé de l'asymétrie.
    """

    uses_inflation = True

    def bounds(self, spread: Spread) -> Bounds:
        losses = spread.losses()
        t = student_quantile(spread.confidence, losses.units - 1)
        a = losses.skewness / np.sqrt(losses.units)
        inflation = spread.inflation
        if losses.units < min(losses.rows, _FEW_GROUPS):
            # With so few groups, the worst ones are often missing, which also hides the skew.
            inflation = max(inflation, CROSS_VALIDATION_INFLATION)
        scale = inflation * losses.standard_error
        low, high = losses.mean - _g(t, a) * scale, losses.mean - _g(-t, a) * scale
        if losses.weighted:
            # A heavy row with a small loss can hide the skew of the losses themselves.
            with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
                factor = np.where(losses.mean > 0, np.exp(t * scale / losses.mean), 1)
            low, high = np.fmin(low, losses.mean / factor), np.fmax(high, losses.mean * factor)
        return spread.with_unseen((spread.metric.from_loss(low), spread.metric.from_loss(high)))

    def describe(self) -> str:
        return "Hall"


def _g(x: Floats, a: Floats) -> Floats:
    """(3/a)(r − 1), written with r − 1 = (r³ − 1)/(r² + r + 1) so that it holds at a = 0."""
    r = np.cbrt(1 + a * (x - a / 6))
    return np.asarray(3 * (x - a / 6) / (r**2 + r + 1))
