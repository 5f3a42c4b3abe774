from dataclasses import dataclass

from tui_eval.api import Criterion, CriterionContext, FitSummary
from tui_eval_builtin.criteria.terms import deviance, likelihood_parameters


@dataclass(frozen=True, kw_only=True)
class Aic(Criterion):
    """Akaike's information criterion

    −2 ln L + 2K, as R computes it. L is the likelihood, and K the effective parameters, plus one
    for the noise variance of a regression. Only differences between candidates mean anything. Use
    it to choose for prediction when resampling would take too long. It keeps a chance of
    overfitting however many rows there are, and on few rows aicc is safer.

    Source: Akaike (1974), A new look at the statistical model identification.

    French: critère d'information d'Akaike.
    """

    def score(self, fit: FitSummary, context: CriterionContext) -> float:
        return deviance(fit) + 2 * likelihood_parameters(fit)

    def describe(self) -> str:
        return "Akaike's information criterion"
