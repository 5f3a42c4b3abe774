from dataclasses import dataclass

from tui_eval.api import Description, Estimates, Evaluator, Evidence, SplitsUsed


@dataclass(frozen=True, kw_only=True)
class Resubstitution(Evaluator):
    """Training error: optimistic, and no guide to new rows

    Ê, the error of the model fitted on all rows, on those same rows. It has no interval.

    What matters is the true risk: the mean loss on new rows. Ê is the empirical risk, and fitting
    a model is minimising it. So Ê falls as models get more flexible, even while the true risk
    rises. Set it beside another evaluator to see overfitting, but do not select by it. Resample
    where time allows, else use a criterion, else a holdout.

    Source: Vapnik (1995), The Nature of Statistical Learning Theory, chapter 1.

    French: risque empirique, erreur d'apprentissage. The true risk is the "risque réel".
    """

    optimistic = True

    def resampling(self) -> None:
        return None

    def estimate(self, evidence: Evidence) -> Estimates:
        return Estimates(evidence.training_scores())

    def describe(self, splits: SplitsUsed) -> Description:
        return Description("resubstitution")
