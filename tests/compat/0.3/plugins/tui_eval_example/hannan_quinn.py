import math
from dataclasses import dataclass

from tui_eval.api import Criterion, CriterionContext, FitSummary, NotApplicable, option


@dataclass(frozen=True, kw_only=True)
class HannanQuinn(Criterion):
    """The Hannan–Quinn information criterion

    −2 ln L + 2cK ln ln N, for N rows. L is the likelihood, and K the effective parameters, plus
    one for the noise variance of a regression. From 16 rows its penalty lies between those of aic
    and bic. With c above 1 it is the slowest-growing penalty that still finds the true order of
    an autoregression as the rows grow.

    Source: Hannan and Quinn (1979), The determination of the order of an autoregression.

    French: critère de Hannan et Quinn.
    """

    c: float = option(1.0, above=0, help="Weight of the penalty")

    def score(self, fit: FitSummary, context: CriterionContext) -> float:
        if fit.log_likelihood is None or fit.dof is None:
            raise NotApplicable("this family does not maximise a likelihood; use an evaluator")
        parameters = fit.dof + (0 if fit.classes else 1)
        if fit.rows <= max(parameters, math.e):
            raise NotApplicable("this model has too many parameters for so few rows")
        return -2 * fit.log_likelihood + 2 * self.c * parameters * math.log(math.log(fit.rows))
