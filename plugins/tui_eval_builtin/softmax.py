"""From the scores of classes to their probabilities."""

import numpy as np

from tui_eval.api import Floats


def softmax(scores: Floats) -> Floats:
    """exp(score) over its sum along axis 1, which runs over classes. It overwrites `scores`."""
    scores -= scores.max(axis=1, keepdims=True)
    odds = np.exp(scores, out=scores)
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
