from dataclasses import dataclass

from tui_eval.api import Criterion, CriterionContext, FitSummary
from tui_eval_builtin.criteria.terms import mean_squared_residual, parameters, require_spare_rows


@dataclass(frozen=True, kw_only=True)
class GeneralisedCrossValidation(Criterion):
    """Generalised cross-validation: leave-one-out from one fit

    (RSS/N)/(1 − W/N)², for N rows and W effective parameters. It is the leave-one-out error of a
    linear smoother if every row had the same leverage. Use it to set the penalty of a ridge or a
    spline. It needs no noise variance, but now and then smooths far too little.

    Source: Craven and Wahba (1979), Smoothing noisy data with spline functions.

    French: validation croisée généralisée.
    """

    def score(self, fit: FitSummary, context: CriterionContext) -> float:
        error, w = mean_squared_residual(fit), parameters(fit)
        require_spare_rows(fit, w)
        return error / (1 - w / fit.rows) ** 2

    def describe(self) -> str:
        return "generalised cross-validation"
