from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats
from tui_eval_builtin.metrics.one_against_rest import OutcomeMetric, Outcomes


@dataclass(frozen=True, kw_only=True)
class Precision(OutcomeMetric):
    """Share of rows called positive that really are

    TP/(TP + FP), and 0 for a model that never names a class that is present. Use it when each
    alarm costs something to follow up. It changes with how common the positive class is. With
    more than two classes it is the mean over classes, each against the rest.

    Source: van Rijsbergen (1979), Information Retrieval, chapter 7.

    French: valeur prédictive positive. In French course notes "précision" usually means accuracy.
    """

    def of_class(self, outcomes: Outcomes) -> Floats:
        called = outcomes.true_positives + outcomes.false_positives
        never_named = (called == 0) & (outcomes.positives > 0)
        return np.where(never_named, 0.0, outcomes.true_positives / called)

    def describe(self) -> str:
        return "precision"
