from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Statistic


@dataclass(frozen=True, kw_only=True)
class Mean(Statistic):
    """The arithmetic mean of a column

    Σx/N. It has no bias, and its standard error is known to be s/√N, so it is a good first check
    of the bootstrap. Use the BCa interval when the column is skewed.

    Source: Efron and Tibshirani (1993), An Introduction to the Bootstrap, chapter 5.

    French: moyenne.
    """

    def compute(self, values: Floats) -> Floats:
        return np.asarray(values[..., 0].mean(axis=-1))
