from dataclasses import dataclass

from tui_eval.api import CriterionContext, FitSummary
from tui_eval_builtin.criteria.aic import Aic
from tui_eval_builtin.criteria.terms import likelihood_parameters, require_spare_rows


@dataclass(frozen=True, kw_only=True)
class CorrectedAic(Aic):
    """AIC corrected for small samples

    aic + 2K(K + 1)/(N − K − 1), for N rows and K parameters. Use it in place of aic below about
    40 rows a parameter, where aic favours models that nearly interpolate. The two agree as N grows.

    Source: Hurvich and Tsai (1989), Regression and time series model selection in small samples.

    French: critère d'Akaike corrigé.
    """

    def score(self, fit: FitSummary, context: CriterionContext) -> float:
        aic, k = super().score(fit, context), likelihood_parameters(fit)
        require_spare_rows(fit, k + 1)
        return aic + 2 * k * (k + 1) / (fit.rows - k - 1)

    def describe(self) -> str:
        return "Akaike's information criterion, corrected for small samples"
