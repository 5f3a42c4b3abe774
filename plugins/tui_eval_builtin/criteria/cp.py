from dataclasses import dataclass

from tui_eval.api import CriterionContext, FitSummary
from tui_eval_builtin.criteria.noise import NoiseCriterion
from tui_eval_builtin.criteria.terms import mean_squared_residual, parameters


@dataclass(frozen=True, kw_only=True)
class MallowsCp(NoiseCriterion):
    """Mallows's Cp: training error plus its expected optimism

    RSS/N + 2Wσ²/N, for N rows and W effective parameters. Unless noise gives σ², it is
    RSS/(N − W) of the most flexible candidate with W ≤ N/2, the same for all. It estimates the
    mean squared error from one fit. It assumes a linear model and squared error; use it for those
    when resampling would take too long.

    Source: Mallows (1973), Some comments on Cp.

    French: Cp de Mallows.
    """

    def score(self, fit: FitSummary, context: CriterionContext) -> float:
        return mean_squared_residual(fit) + 2 * parameters(fit) * self.variance() / fit.rows

    def describe(self) -> str:
        return "Mallows's Cp"
