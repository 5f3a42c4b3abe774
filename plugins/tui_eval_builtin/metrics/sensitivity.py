from dataclasses import dataclass

from tui_eval.api import Bools, Floats, Targets
from tui_eval_builtin.metrics.class_rate import ClassRate
from tui_eval_builtin.metrics.one_against_rest import Outcomes


@dataclass(frozen=True, kw_only=True)
class Sensitivity(ClassRate):
    """Share of positive rows that are found (recall)

    TP/(TP + FN). Use it when missing a positive is the costly mistake, and read it beside
    specificity: calling every row positive scores 1. Its interval counts the positive rows only.
    With more than two classes it is the mean over classes, each against the rest.

    Source: Altman and Bland (1994), Diagnostic tests 1: sensitivity and specificity.

    French: sensibilité, rappel.
    """

    def counts(self, truth: Targets, positive: int | None) -> Bools | None:
        return None if positive is None else truth == positive

    def of_class(self, outcomes: Outcomes) -> Floats:
        return outcomes.sensitivity

    def describe(self) -> str:
        return "sensitivity"
