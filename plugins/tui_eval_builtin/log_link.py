"""What the models that fit the logarithm of the target's mean share."""

from dataclasses import replace

import numpy as np

from tui_eval.api import Floats, Rows

_LARGEST_EXPONENT = 100.0


def relative_to_mean(rows: Rows) -> tuple[Rows, float]:
    """The rows with their target over its mean, and that mean. All zeros become all ones."""
    if rows.y.min() < 0:
        raise ValueError("it needs a target that is never negative")
    mean = float(rows.y @ (rows.weights / rows.weights.sum()))
    return replace(rows, y=rows.y / mean if mean else np.ones(len(rows))), mean


def exponential(logs: Floats) -> Floats:
    """It stays finite, even when squared, so a row far outside the others can be scored."""
    return np.exp(np.minimum(logs, _LARGEST_EXPONENT))
