"""What sensitivity and specificity have in common."""

from tui_eval.api import Floats, Predictions
from tui_eval_builtin.metrics.accuracy import Accuracy
from tui_eval_builtin.metrics.one_against_rest import OutcomeMetric


class ClassRate(OutcomeMetric, Accuracy):
    """With two classes, the accuracy on the rows of one. A macro average has no per-row loss."""

    def has_losses(self, classes: int) -> bool:
        return classes == 2

    def scores(self, predictions: Predictions, weights: Floats | None = None) -> Floats:
        if self.has_losses(predictions.classes):
            return Accuracy.scores(self, predictions, weights)
        return OutcomeMetric.scores(self, predictions, weights)
