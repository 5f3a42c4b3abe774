from dataclasses import dataclass

from tui_eval.api import CROSS_VALIDATION_INFLATION, Estimates, Evaluator, Evidence, LeaveOneOut


@dataclass(frozen=True, kw_only=True)
class LeaveOneOutValidation(Evaluator):
    """Leave-one-out: each row predicted from all the others

    Cross-validation with one fold for each row, or each group. It is nearly unbiased and involves
    no chance. Use it on small files, or with linear families, which need not refit. Predictions
    are pooled, so R² and AUC are defined, but AUC comes out too low: leaving a row out tilts the
    fit against its class.

    Source: Lachenbruch and Mickey (1968), Estimation of error rates in discriminant analysis.

    French: validation croisée par exclusion d'une observation (leave-one-out).
    """

    uses_full_fit = False

    def resampling(self) -> LeaveOneOut:
        return LeaveOneOut()

    def estimate(self, evidence: Evidence) -> Estimates:
        return Estimates(
            evidence.held_out_scores(), evidence.bounds(inflation=CROSS_VALIDATION_INFLATION)
        )
