from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bounds, Interval, NotApplicable, Spread
from tui_eval_builtin.intervals.quantiles import student_quantile
from tui_eval_builtin.intervals.wilson import score_interval


@dataclass(frozen=True, kw_only=True)
class DeLong(Interval):
    """DeLong's variance on the logit scale: the default for AUC

    logit(A) ± c·t·s/(A(1 − A)), mapped back, for an area A with DeLong's standard error s. t is
    Student's quantile on one less than the rows, or groups, that hold the rarer class. c is 1 on
    test rows and 1.2 under cross-validation. It needs no resampling.

    An area of 0 or 1 shows no variance, and gets Wilson's interval on those rows or groups. Any
    area allows for a few rows of the rarer class that rank like the others, and were not seen.

    Source: DeLong, DeLong and Clarke-Pearson (1988), Comparing the areas under two or more
    correlated receiver operating characteristic curves.

    French: intervalle de DeLong.
    """

    uses_inflation = True

    def bounds(self, spread: Spread) -> Bounds:
        from scipy.special import expit, logit

        if not spread.metric.has_pairs():
            raise NotApplicable("this interval is for auc; use hall or percentile")
        if (units := spread.units()) <= 1:
            raise NotApplicable("the rarer class needs two rows or groups")
        area = spread.scores.clip(0, 1)
        t = student_quantile(spread.confidence, units - 1)
        with np.errstate(invalid="ignore", divide="ignore"):
            margin = spread.inflation * t * spread.standard_errors() / (area * (1 - area))
            ends = expit([logit(area) - margin, logit(area) + margin])
        as_a_rate = score_interval(area, units / spread.inflation**2, spread.confidence)
        low, high = np.where((area == 0) | (area == 1), as_a_rate, ends)
        return spread.with_unseen((low, high))

    def describe(self) -> str:
        return "DeLong"
