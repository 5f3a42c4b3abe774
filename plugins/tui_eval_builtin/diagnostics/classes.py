from dataclasses import dataclass

import numpy as np

from tui_eval.api import Cell, Chart, Diagnostic, DiagnosticContext, Finding, NotApplicable
from tui_eval_builtin.diagnostics import means
from tui_eval_builtin.diagnostics.choices import has_model


@dataclass(frozen=True, kw_only=True)
class Classes(Diagnostic):
    """How well does it find each class?

    The sensitivity is the share of a class's rows that the winner calls so, and the precision the
    share of the rows that it calls so that are. Of two classes, the other one's sensitivity is the
    specificity, and its precision the negative predictive value. The intervals are Wilson's.

    Source: Altman and Bland (1994), Diagnostic tests 1: sensitivity and specificity.

    French: sensibilité et précision de chaque classe.
    """

    tasks = ("classification",)
    by_default = True
    sampling_weights = True

    def diagnose(self, context: DiagnosticContext) -> Finding:
        predictions, groups = context.held_out.predictions, context.held_out.groups
        if context.held_out.output == "scores" and _only_ranks(context):
            raise NotApplicable(
                f"{context.label} only ranks the rows. To cut it, pass --threshold sensitivity=S."
            )
        is_right, weights = predictions.labels == predictions.truth, predictions.weights
        rows: list[dict[str, Cell]] = []
        for code, label in enumerate(context.classes):
            sides = {
                "sensitivity": np.flatnonzero(predictions.truth == code),
                "precision": np.flatnonzero(predictions.labels == code),
            }
            rates = {
                name: means.rate(
                    is_right[own],
                    means.take(groups, own),
                    context.confidence,
                    means.take(weights, own),
                )
                for name, own in sides.items()
            }
            rows.append({"class": label, "rows": len(sides["sensitivity"]), "metrics": rates})
        return Finding(
            rows=rows, notes=[context.source_note], chart=Chart(x="class", y=("sensitivity",))
        )


def _only_ranks(context: DiagnosticContext) -> bool:
    """Whether the scores call no row positive, as those of a column with no tuned threshold."""
    return context.held_out.predictions.threshold is None and not has_model(context)
