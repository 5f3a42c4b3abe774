from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bools, Floats, Metric, Predictions
from tui_eval_builtin.metrics.one_against_rest import over_classes


@dataclass(frozen=True, kw_only=True)
class AveragePrecision(Metric):
    """Area under the precision-recall curve (average precision)

    The sum over thresholds of the precision times the gain in recall, with no interpolation.
    Guessing scores the share of positives. Use it when the positive class is rare and only the
    top of the ranking is acted on. With more than two classes it is the mean over classes, each
    against the rest. It always pools the folds: averaged over small ones it would be too high.

    Source: Davis and Goadrich (2006), The relationship between precision-recall and ROC curves.

    French: aire sous la courbe précision-rappel, précision moyenne.
    """

    tasks = ("classification",)
    needs = "scores"
    higher_is_better = True
    highest = 1.0
    sampling_weights = True

    def scores(self, predictions: Predictions, weights: Floats | None = None) -> Floats:
        truth, models = predictions.truth, predictions.values.shape[:-2]
        counts = np.ones(len(truth)) if weights is None else weights
        shape = np.broadcast_shapes(models, counts.shape[:-1])
        values = np.expand_dims(predictions.values, tuple(range(len(shape) - len(models))))
        counts = np.broadcast_to(counts, (*shape, len(truth)))

        def of_class(code: int) -> Floats:
            areas = np.empty(shape)
            # One sort serves all the weightings of a model.
            for model in np.ndindex(values.shape[:-2]):
                own = tuple(
                    i if n > 1 else slice(None) for i, n in zip(model, values.shape, strict=False)
                )
                areas[own] = _area(values[*model, :, code], truth == code, counts[own])
            return areas

        return over_classes(predictions, of_class)

    def describe(self) -> str:
        return "average precision"


def _area(scores: Floats, actual: Bools, weights: Floats) -> Floats:
    """The mean, over positives, of the precision among the rows that score as high."""
    if np.isnan(scores).any():
        return np.full(weights.shape[:-1], np.nan)
    order = np.argsort(-scores)
    descending, positives = -scores[order], order[actual[order]]
    gains = weights[..., positives]
    last_called = descending.searchsorted(-scores[positives], "right") - 1
    last_found = (-scores[positives]).searchsorted(-scores[positives], "right") - 1
    called = weights[..., order].cumsum(axis=-1)[..., last_called]
    found = gains.cumsum(axis=-1)[..., last_found]
    precisions = np.divide(found, called, out=np.zeros_like(found), where=called > 0)
    return np.asarray(np.vecdot(precisions, gains) / gains.sum(axis=-1))
