"""Tuning a threshold to a sensitivity, on held-out predictions."""

import numpy as np

from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.support.arrays import Floats


def tune(predictions: Predictions, sensitivity: float, weights: Floats | None = None) -> Floats:
    """The highest thresholds that reach the sensitivity.

    One per candidate or, under (resamples, rows) weights, (candidates, resamples).
    """
    assert predictions.positive is not None
    positives = predictions.truth == predictions.positive
    values = predictions.values[:, positives, predictions.positive]
    counts = np.ones((1, len(positives))) if weights is None else weights
    counts = predictions.weighted(counts)[:, positives]
    needed = sensitivity * counts.sum(axis=1, keepdims=True) - 1e-9
    thresholds = np.full((len(values), len(counts)), np.inf)
    for candidate, own in enumerate(values if positives.any() else ()):
        order = np.argsort(-own)
        reached = (counts[:, order].cumsum(axis=1) >= needed).argmax(axis=1)
        thresholds[candidate] = own[order[reached]]
    return thresholds[:, 0] if weights is None else thresholds
