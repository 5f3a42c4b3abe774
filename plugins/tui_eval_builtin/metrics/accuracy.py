from dataclasses import dataclass

from tui_eval.api import Floats
from tui_eval_builtin.metrics.error import ErrorRate


@dataclass(frozen=True, kw_only=True)
class Accuracy(ErrorRate):
    """Share of rows given the right class

    1 − error. Use it when the classes are about equally common and mistakes cost the same.

    Source: Fawcett (2006), An introduction to ROC analysis.

    French: taux de bon classement, exactitude. French course notes often call it "précision",
    which is not the metric named precision here.
    """

    higher_is_better = True

    def from_loss(self, mean_loss: Floats) -> Floats:
        return 1 - mean_loss

    def to_loss(self, scores: Floats) -> Floats:
        return 1 - scores

    def describe(self) -> str:
        return "accuracy"
