from dataclasses import dataclass

from tui_eval.api import Floats, Predictions
from tui_eval_builtin.metrics.one_against_rest import OutcomeMetric, Outcomes
from tui_eval_builtin.metrics.sensitivity import Sensitivity


@dataclass(frozen=True, kw_only=True)
class BalancedAccuracy(OutcomeMetric):
    """Accuracy with every class counting equally

    The mean over classes of the share of each that is found: with two, (sensitivity +
    specificity)/2. Use it when a class is rare. Always naming one class scores 1/classes.

    Source: Brodersen, Ong, Stephan and Buhmann (2010), The balanced accuracy and its posterior
    distribution.

    French: exactitude équilibrée.
    """

    def of_class(self, outcomes: Outcomes) -> Floats:
        return (outcomes.sensitivity + outcomes.specificity) / 2

    def scores(self, predictions: Predictions, weights: Floats | None = None) -> Floats:
        if predictions.classes > 2:
            return Sensitivity().scores(predictions, weights)
        return super().scores(predictions, weights)

    def describe(self) -> str:
        return "balanced accuracy"
