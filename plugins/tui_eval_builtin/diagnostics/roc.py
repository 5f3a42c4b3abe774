from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tui_eval.api import (
    Cell,
    Chart,
    Diagnostic,
    DiagnosticContext,
    Finding,
    NotApplicable,
    Predictions,
    option,
    roc_curve,
)
from tui_eval_builtin.diagnostics.choices import classes_to_show

_POINTS = 40
"""How many thresholds are taken from the positive rows' scores, and again from the others'."""


@dataclass(frozen=True, kw_only=True)
class Roc(Diagnostic):
    """How many false alarms does each case found cost?

    The receiver operating characteristic: the sensitivity against the false-alarm rate, which is
    1 − specificity, as the threshold falls. Guessing gives the diagonal. On many rows, the points
    are at evenly spaced quantiles of each side's scores.

    Source: Hanley and McNeil (1982), The meaning and use of the area under a receiver operating
    characteristic (ROC) curve.

    French: courbe ROC.
    """

    title = "ROC curve"
    tasks = ("classification",)
    needs = "scores"
    by_default = True
    sampling_weights = True

    classes: int = option(6, minimum=1, help="Of more than two classes, how many to look at")

    def diagnose(self, context: DiagnosticContext) -> Finding:
        held_out = context.held_out
        if np.ptp(held_out.predictions.truth) == 0:
            raise NotApplicable("The rows that were predicted are all of one class.")
        codes, notes = classes_to_show(context, self.classes)
        if np.ptp(held_out.folds):
            notes.append("The curve pools the folds, so its area may differ from the metric auc.")
        return Finding(
            rows=[
                {"class": context.classes[code], **point}
                for code in codes
                for point in _points(held_out.predictions, code)
            ],
            notes=[context.source_note, *notes],
            chart=Chart(
                x="false_alarm_rate",
                y=("sensitivity",),
                series="class",
                guide="diagonal",
                x_label="1 − specificity",
            ),
        )


def _points(predictions: Predictions, code: int) -> Iterator[dict[str, Cell]]:
    scores, events = predictions.values[:, code], predictions.truth == code
    sides = np.sort(scores[~events]), np.sort(scores[events])
    some = [own[np.linspace(0, len(own) - 1, _POINTS).round().astype(int)] for own in sides]
    thresholds = np.append(np.inf, np.unique(some)[::-1])
    false_alarms, found = roc_curve(predictions, code, thresholds)
    for threshold, across, up in zip(thresholds, false_alarms, found, strict=True):
        yield {"threshold": threshold, "false_alarm_rate": across, "sensitivity": up}
