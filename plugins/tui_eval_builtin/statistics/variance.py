from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Statistic


@dataclass(frozen=True, kw_only=True)
class Variance(Statistic):
    """The sample variance of a column

    Σ(x − x̄)²/(N − 1). The bootstrap needs no Gaussian assumption, unlike the χ² interval. Its
    replicates are skewed, so prefer the BCa interval, and expect any to be too short on few rows.

    Source: Efron and Tibshirani (1993), An Introduction to the Bootstrap, chapter 14.

    French: variance (corrigée).
    """

    def compute(self, values: Floats) -> Floats:
        return np.asarray(values[..., 0].var(axis=-1, ddof=1))
