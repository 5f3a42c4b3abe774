import math
from dataclasses import dataclass

from tui_eval.api import CriterionContext, FitSummary
from tui_eval_builtin.criteria.noise import NoiseCriterion
from tui_eval_builtin.criteria.terms import mean_squared_residual, parameters


@dataclass(frozen=True, kw_only=True)
class BicOnSquaredError(NoiseCriterion):
    """BIC on the scale of the mean squared error

    RSS/N + ln(N)·Wσ²/N, for N rows and W effective parameters, with σ² as for cp. From 8 rows on
    it charges more for a parameter than cp does. Use it to find a small linear model; on few rows
    it underfits.

    Source: Schwarz (1978), Estimating the dimension of a model.

    French: critère d'information bayésien, à variance connue.
    """

    def score(self, fit: FitSummary, context: CriterionContext) -> float:
        error = mean_squared_residual(fit)
        return error + math.log(fit.rows) * parameters(fit) * self.variance() / fit.rows

    def describe(self) -> str:
        return "the Bayesian information criterion on the scale of the mean squared error"
