from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Statistic


@dataclass(frozen=True, kw_only=True)
class Median(Statistic):
    """The middle value of a column

    Half the rows lie below it. Use it for a column with outliers. No simple formula gives its
    standard error, which is where the bootstrap helps. Its replicates take few distinct values,
    so prefer the percentile interval.

    Source: Efron (1979), Bootstrap methods: another look at the jackknife.

    French: médiane.
    """

    def compute(self, values: Floats) -> Floats:
        return np.asarray(np.median(values[..., 0], axis=-1))
