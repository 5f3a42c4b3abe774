"""The two-sided quantiles that intervals are built from."""

from statistics import NormalDist

import numpy as np

from tui_eval.api import Floats


def normal_quantile(confidence: float) -> float:
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def student_quantile(confidence: float, freedom: float | Floats) -> Floats:
    """NaN without a degree of freedom."""
    from scipy.special import stdtrit

    return np.asarray(-stdtrit(freedom, (1 - confidence) / 2))
