"""What the metrics that set one class against the rest have in common."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Metric, Predictions, weighted_mean


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcomes:
    """Shares of all rows, with one class taken as positive."""

    positives: Floats
    negatives: Floats
    true_positives: Floats
    false_positives: Floats

    @property
    def sensitivity(self) -> Floats:
        return self.true_positives / self.positives

    @property
    def specificity(self) -> Floats:
        return 1 - self.false_positives / self.negatives


class OutcomeMetric(Metric):
    """A metric that follows from each class's outcomes."""

    tasks = ("classification",)
    higher_is_better = True
    highest = 1.0
    sampling_weights = True

    @abstractmethod
    def of_class(self, outcomes: Outcomes) -> Floats:
        """NaN where undefined."""

    def scores(self, predictions: Predictions, weights: Floats | None = None) -> Floats:
        return over_classes(
            predictions, lambda code: self.of_class(count_outcomes(predictions, weights, code))
        )


def count_outcomes(predictions: Predictions, weights: Floats | None, code: int) -> Outcomes:
    actual, called = predictions.truth == code, predictions.labels == code
    return Outcomes(
        positives=weighted_mean(actual, weights),
        negatives=weighted_mean(~actual, weights),
        true_positives=weighted_mean(called & actual, weights),
        false_positives=weighted_mean(called & ~actual, weights),
    )


def over_classes(predictions: Predictions, score_class: Callable[[int], Floats]) -> Floats:
    """The positive class's score, or else the macro average of the classes that have one."""
    with np.errstate(invalid="ignore", divide="ignore"):
        if predictions.positive is not None:
            return np.asarray(score_class(predictions.positive))
        each = np.array([score_class(code) for code in range(predictions.classes)])
        return np.asarray(np.nansum(each, axis=0) / np.sum(~np.isnan(each), axis=0))
