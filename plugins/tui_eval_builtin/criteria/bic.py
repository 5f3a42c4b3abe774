import math
from dataclasses import dataclass

from tui_eval.api import Criterion, CriterionContext, FitSummary
from tui_eval_builtin.criteria.terms import deviance, likelihood_parameters


@dataclass(frozen=True, kw_only=True)
class Bic(Criterion):
    """The Bayesian information criterion

    −2 ln L + K ln N, as R computes it, with L and K as for aic. It is consistent: if one candidate
    is the true model, it finds it as the rows grow. On few rows it underfits. Use it to learn which
    features matter, more than to predict.

    Source: Schwarz (1978), Estimating the dimension of a model.

    French: critère d'information bayésien, critère de Schwarz.
    """

    def score(self, fit: FitSummary, context: CriterionContext) -> float:
        return deviance(fit) + likelihood_parameters(fit) * math.log(fit.rows)

    def describe(self) -> str:
        return "the Bayesian information criterion"
