from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats
from tui_eval_builtin.metrics.one_against_rest import OutcomeMetric, Outcomes


@dataclass(frozen=True, kw_only=True)
class HarmonicMean(OutcomeMetric):
    """Harmonic mean of sensitivity and specificity

    2/(1/sensitivity + 1/specificity), and 0 if either is. Use it when a model must do well on
    both classes. It is not F1, which takes precision in place of specificity. With more than two
    classes it is the mean over classes, each against the rest.

    Source: for its two terms, Altman and Bland (1994), Diagnostic tests 1.

    French: moyenne harmonique de la sensibilité et de la spécificité.
    """

    def of_class(self, outcomes: Outcomes) -> Floats:
        return 2 * np.reciprocal(1 / outcomes.sensitivity + 1 / outcomes.specificity)

    def describe(self) -> str:
        return "harmonic mean of sensitivity and specificity"
