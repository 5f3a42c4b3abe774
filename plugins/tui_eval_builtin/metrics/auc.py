from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bools, Floats, Ints, Metric, Predictions
from tui_eval_builtin.metrics.one_against_rest import over_classes


@dataclass(frozen=True, kw_only=True)
class AreaUnderCurve(Metric):
    """Area under the ROC curve

    The chance that a positive row is scored above a negative one, with ties counting half. 0.5
    is guessing and 1 is perfect. Use it to compare rankings before choosing a threshold. It needs
    scores or probabilities, never hard labels. With more than two classes it is the mean over
    classes, each against the rest.

    With groups or time order only pairs within one fold count, as the scores of different fits
    are then not on one scale.

    Source: Hanley and McNeil (1982), The meaning and use of the area under a ROC curve.

    French: aire sous la courbe ROC.
    """

    tasks = ("classification",)
    needs = "scores"
    higher_is_better = True
    highest = 1.0
    sampling_weights = True

    def scores(self, predictions: Predictions, weights: Floats | None = None) -> Floats:
        truth = predictions.truth
        counts = np.ones(len(truth)) if weights is None else weights
        return over_classes(
            predictions, lambda code: _areas(predictions.values[..., code], truth == code, counts)
        )

    def ranked_pairs(self, predictions: Predictions, strata: Ints) -> tuple[Floats, Floats]:
        positive = predictions.positive
        codes = range(predictions.classes) if positive is None else [positive]
        right = np.empty((*predictions.values.shape[:-2], len(codes), len(strata)))
        pairs, weights = np.empty(right.shape[-2:]), predictions.weighted(np.ones(len(strata)))
        for place, code in enumerate(codes):
            actual = predictions.truth == code
            sizes = np.bincount(2 * strata + actual, weights, 2 * strata.max(initial=0) + 2)
            pairs[place] = np.multiply(weights, sizes[2 * strata + ~actual])
            for model in np.ndindex(right.shape[:-2]):
                right[*model, place] = weights * _placements(
                    predictions.values[*model, :, code],
                    actual,
                    weights,
                    strata,
                    sizes.reshape(-1, 2),
                )
        return right, pairs

    def describe(self) -> str:
        return "area under the ROC curve"


def _placements(
    scores: Floats, actual: Bools, weights: Floats, strata: Ints, sizes: Floats | Ints
) -> Floats:
    """How many negatives of its stratum each positive is above, and positives each negative below.

    Rows count by weight, and ties half. `sizes` holds each stratum's negatives and positives.
    """
    if np.isnan(scores).any():
        return np.full(len(scores), np.nan)
    order = scores.argsort()
    if len(sizes) > 1:
        order = order[strata[order].argsort(kind="stable")]
    scores, actual, strata = scores[order], actual[order], strata[order]
    starts_tie = np.ones(len(scores), dtype=bool)
    starts_tie[1:] = (scores[1:] != scores[:-1]) | (strata[1:] != strata[:-1])
    tie = starts_tie.cumsum() - 1
    negatives, positives = (np.bincount(tie, weights[order] * side) for side in (~actual, actual))
    ends = sizes.cumsum(axis=0)
    negatives_below = (negatives.cumsum() - negatives / 2)[tie] - (ends - sizes)[strata, 0]
    positives_above = ends[strata, 1] - (positives.cumsum() - positives / 2)[tie]
    placements = np.empty(len(scores))
    placements[order] = np.where(actual, negatives_below, positives_above)
    return placements


def _areas(scores: Floats, actual: Bools, weights: Floats) -> Floats:
    """Takes models in turn, each with all its weightings: one sort, and memory for one model."""
    shape = np.broadcast_shapes(scores.shape[:-1], weights.shape[:-1])
    scores = np.expand_dims(scores, tuple(range(len(shape) + 1 - scores.ndim)))
    positive_scores, negative_scores = scores[..., actual], scores[..., ~actual]
    positive_weights, negative_weights = (
        _rows_first(weights, rows, shape) for rows in (actual, ~actual)
    )
    wins = np.empty(shape)
    for model in np.ndindex(scores.shape[:-1]):
        served = [slice(None) if scores.shape[axis] == 1 else at for axis, at in enumerate(model)]
        wins[*served,] = _wins(
            positive_scores[model],
            negative_scores[model],
            positive_weights[:, *served],
            negative_weights[:, *served],
        )
    pairs = (weights @ actual) * (weights @ ~actual)
    return np.where(np.isnan(scores).any(axis=-1), np.nan, wins / pairs)


def _rows_first(weights: Floats, rows: Bools, shape: tuple[int, ...]) -> Floats:
    """(rows, *shape), laid out so that reordering rows copies whole runs of memory."""
    padded = np.expand_dims(weights, tuple(range(len(shape) + 1 - weights.ndim)))
    chosen = np.ascontiguousarray(np.moveaxis(padded, -1, 0)[rows])
    return np.broadcast_to(chosen, (len(chosen), *shape))


def _wins(
    positives: Floats, negatives: Floats, positive_weights: Floats, negative_weights: Floats
) -> Floats:
    """The Mann-Whitney count: the weight of the pairs in the right order, and half of the ties."""
    # Searching for sorted values stays in the cache, which repays the second sort.
    order, positive_order = negatives.argsort(), positives.argsort()
    positives, positive_weights = positives[positive_order], positive_weights[positive_order]
    ascending = negatives[order]
    lowest = np.zeros((len(order) + 1, *negative_weights.shape[1:]))
    negative_weights[order].cumsum(axis=0, out=lowest[1:])
    beaten = lowest[ascending.searchsorted(positives, "left")]
    beaten += lowest[ascending.searchsorted(positives, "right")]
    return np.asarray(np.einsum("i...,i...->...", positive_weights, beaten) / 2)
