"""An error rate as a binomial proportion, for the intervals that assume one."""

import numpy as np

from tui_eval.api import Floats, NotApplicable, Spread
from tui_eval_builtin.intervals.quantiles import student_quantile


def rate_and_rows(spread: Spread) -> tuple[Floats, Floats]:
    """The share of wrong rows, and the number of independent rows that it is worth.

    Where rows have weights or groups, that is Korn and Graubard's (1998) effective sample size.
    """
    if not spread.metric.rate:
        raise NotApplicable("this interval is for rates, such as error; use hall or percentile")
    losses = spread.losses()
    rate = losses.mean.clip(0.0, 1.0)
    rows = np.full_like(rate, losses.rows)
    if losses.weighted or losses.units < losses.rows:
        variance = rate * (1 - rate)
        with np.errstate(invalid="ignore", divide="ignore"):
            effective = np.minimum(variance / losses.standard_error**2, rows)
        of_rows = student_quantile(spread.confidence, losses.rows - 1)
        of_units = student_quantile(spread.confidence, losses.units - 1)
        # All right or all wrong says nothing of how alike a unit's rows are: assume the worst.
        rows = np.where(variance > 0, effective * (of_rows / of_units) ** 2, losses.units)
    return rate, rows / spread.inflation**2
