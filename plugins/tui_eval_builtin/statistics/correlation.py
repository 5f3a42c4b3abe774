from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Statistic


@dataclass(frozen=True, kw_only=True)
class Correlation(Statistic):
    """Pearson's correlation between two columns

    Σ(x − x̄)(y − ȳ)/√(Σ(x − x̄)²·Σ(y − ȳ)²), from −1 to 1. Use it for the strength of a straight-line
    relation. Rows are resampled whole, so pairs stay together. It is undefined where a column is
    constant. Near ±1 its replicates are skewed, so prefer the BCa interval.

    Source: Efron and Tibshirani (1993), An Introduction to the Bootstrap, chapter 6.

    French: coefficient de corrélation linéaire.
    """

    columns = 2

    def compute(self, values: Floats) -> Floats:
        x, y = _centred(values[..., 0]), _centred(values[..., 1])
        with np.errstate(invalid="ignore", divide="ignore"):
            correlation = np.vecdot(x, y) / np.sqrt(np.vecdot(x, x)) / np.sqrt(np.vecdot(y, y))
        return np.asarray(np.clip(correlation, -1.0, 1.0))


def _centred(column: Floats) -> Floats:
    # Taking one value off first makes a constant column exactly zero.
    shifted = column - column[..., :1]
    return np.asarray(shifted - shifted.mean(axis=-1, keepdims=True))
