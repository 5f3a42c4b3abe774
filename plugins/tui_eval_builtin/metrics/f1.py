from dataclasses import dataclass

from tui_eval.api import Floats
from tui_eval_builtin.metrics.one_against_rest import OutcomeMetric, Outcomes


@dataclass(frozen=True, kw_only=True)
class F1(OutcomeMetric):
    """Harmonic mean of precision and sensitivity

    2·TP/(2·TP + FP + FN). Use it when positives are rare and true negatives do not matter. With
    more than two classes it is the mean over classes, each against the rest.

    Source: van Rijsbergen (1979), Information Retrieval, chapter 7.

    French: F-mesure, score F1.
    """

    def of_class(self, outcomes: Outcomes) -> Floats:
        called = outcomes.true_positives + outcomes.false_positives
        return 2 * outcomes.true_positives / (called + outcomes.positives)

    def describe(self) -> str:
        return "F1 score"
