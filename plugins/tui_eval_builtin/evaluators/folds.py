"""What the evaluators that cross-validate share: their estimate and its interval."""

from tui_eval.api import CROSS_VALIDATION_INFLATION, Estimates, Evaluator, Evidence


class FoldEvaluator(Evaluator):
    uses_full_fit = False

    def estimate(self, evidence: Evidence) -> Estimates:
        bounds = evidence.bounds(inflation=CROSS_VALIDATION_INFLATION)
        return Estimates(evidence.held_out_scores(), bounds)
