from dataclasses import dataclass

from tui_eval.api import CROSS_VALIDATION_INFLATION, Estimates, Evaluator, Evidence, KFold, option


@dataclass(frozen=True, kw_only=True)
class CrossValidation(Evaluator):
    """K-fold cross-validation: the usual choice

    Deals the rows into shuffled, stratified folds, and predicts each fold from a fit on the
    others. The metric is computed once on all these predictions pooled, not fold by fold, and
    averaged over repeats. Use it unless rows follow each other in time. Repeats steady the
    estimate on small files, but add no rows, so they do not narrow the interval. It agrees with
    the bootstrap as the rows grow.

    Source: Stone (1974), Cross-validatory choice and assessment of statistical predictions.

    French: validation croisée à k blocs.
    """

    folds: int = option(10, minimum=2, help="Parts to deal the rows into")
    repeats: int = option(1, minimum=1, help="Times to shuffle and deal afresh")

    uses_full_fit = False

    def resampling(self) -> KFold:
        return KFold(self.folds, self.repeats)

    def estimate(self, evidence: Evidence) -> Estimates:
        return Estimates(
            evidence.held_out_scores(), evidence.bounds(inflation=CROSS_VALIDATION_INFLATION)
        )
