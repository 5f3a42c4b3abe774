from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats
from tui_eval_builtin.statistics.variance import Variance


@dataclass(frozen=True, kw_only=True)
class StandardDeviation(Variance):
    """The sample standard deviation of a column

    √(Σ(x − x̄)²/(N − 1)). Use it for spread in the column's own units. It is a little too low on
    average, which the bootstrap's bias shows. Prefer the BCa interval.

    Source: Efron and Tibshirani (1993), An Introduction to the Bootstrap, chapter 14.

    French: écart-type.
    """

    def compute(self, values: Floats) -> Floats:
        return np.sqrt(super().compute(values))
