"""A classifier's outcomes at each threshold, and their scores.

Outcomes are (..., 2, 2) counts: true classes in rows, predicted ones in columns, positive second.
"""

from __future__ import annotations

import numpy as np

from tui_eval._core.kinds.metric import Metric
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.scores.weights import weight_below
from tui_eval._core.support.arrays import Floats, Ints


def one_row_of_each(cells: Ints, classes: int, positive: int | None) -> Predictions:
    """Made-up predictions, with one row for each of these cells of a flattened confusion matrix.

    Weighted by the cells' counts, they get the same score as the real rows.
    """
    truth, called = np.divmod(cells, classes)
    return Predictions(
        truth=truth, values=np.eye(classes)[called], classes=classes, positive=positive
    )


def outcomes_by_threshold(predictions: Predictions, code: int, thresholds: Floats) -> Floats:
    """(thresholds, 2, 2): a row is called `code` when its value for it reaches the threshold."""
    scores, actual = predictions.values[:, code], predictions.truth == code
    counts = []
    for own in (~actual, actual):
        weights = predictions.weighted(np.ones(len(own)))[own]
        below = weight_below(scores[own], np.append(thresholds, np.inf), weights)
        counts += [below[:-1], below[-1] - below[:-1]]
    return np.column_stack(counts).reshape(-1, 2, 2)


def score_outcomes(outcomes: Floats, metric: Metric) -> Floats:
    """The score of each set of outcomes, by a metric that needs only labels."""
    weights = outcomes.reshape(*outcomes.shape[:-2], 4).astype(np.float64)
    return metric.scores(one_row_of_each(np.arange(4), 2, 1), weights)


def roc_curve(
    predictions: Predictions, code: int, thresholds: Floats | None = None
) -> tuple[Floats, Floats]:
    """The false-alarm rate and the sensitivity for one class, at each threshold.

    By default those are all its distinct values, so the curve runs from (0, 0) to (1, 1).
    """
    if thresholds is None:
        thresholds = np.append(np.inf, np.unique(predictions.values[:, code])[::-1])
    outcomes = outcomes_by_threshold(predictions, code, thresholds)
    with np.errstate(invalid="ignore"):
        called = 1 - outcomes[..., 0] / outcomes.sum(axis=-1)
    return called[..., 0], called[..., 1]
