from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from tui_eval.api import (
    Chart,
    Diagnostic,
    DiagnosticContext,
    Estimate,
    Finding,
    option,
    weighted_quantiles,
)
from tui_eval_builtin.diagnostics.choices import sample_rows


@dataclass(frozen=True, kw_only=True)
class Residuals(Diagnostic):
    """Where does it miss?

    Each point is a row that the winner was not fitted on: its true value less its prediction,
    against that prediction. A level band around zero is what noise looks like. A bend means that
    the model misses a pattern. A funnel means that errors grow with the prediction, and that the
    step log-target may help.

    Source: Anscombe and Tukey (1963), The examination and analysis of residuals.

    French: résidus.
    """

    tasks = ("regression",)
    by_default = True
    sampling_weights = True

    rows: int = option(400, minimum=1, help="The most rows to draw")

    def diagnose(self, context: DiagnosticContext) -> Finding:
        predicted = context.held_out.predictions.values
        residuals = context.held_out.predictions.truth - predicted
        weights = context.held_out.predictions.weights
        half, most = weighted_quantiles(np.abs(residuals), [0.5, 0.95], weights)
        drawn, _ = sample_rows(context, self.rows)
        notes = [context.source_note]
        if len(drawn) < len(predicted):
            notes.append(f"The points are {len(drawn):,} of those rows, drawn at random.")
        return Finding(
            summary=f"Half of the misses are under {rounded(half)}, and 95% under {rounded(most)}.",
            values={"half within": Estimate(half), "95% within": Estimate(most)},
            rows=[
                {"predicted": predicted[row], "residual": residuals[row]}
                for row in drawn[predicted[drawn].argsort(kind="stable")]
            ],
            notes=notes,
            chart=Chart(
                x="predicted", y=("residual",), joined=False, guide=0.0, y_label="true − predicted"
            ),
        )


def rounded(size: float, digits: int = 3) -> str:
    """To so many significant digits, written out."""
    short = Decimal(f"{size:.{digits}g}")
    return format(short, ",f" if abs(short.adjusted()) < 15 else "g")
