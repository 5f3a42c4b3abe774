"""The terms that criteria are made of. Each says why where a fit does not have it."""

import math

from tui_eval.api import FitSummary, NotApplicable

_ROUNDING = 1e-6


def parameters(fit: FitSummary) -> float:
    """W, the effective number of parameters."""
    if fit.dof is None:
        raise NotApplicable("this family has no count of its parameters; use an evaluator")
    return fit.dof


def mean_squared_residual(fit: FitSummary) -> float:
    """RSS/N."""
    if fit.classes:
        raise NotApplicable("it assumes squared error on a numeric target; use aic or bic")
    return fit.training_error


def require_spare_rows(fit: FitSummary, needed: float) -> None:
    if fit.rows <= needed + _ROUNDING:
        raise NotApplicable("this model has too many parameters for so few rows")


def deviance(fit: FitSummary) -> float:
    """−2 ln L."""
    if fit.log_likelihood is None:
        raise NotApplicable("this family does not maximise a likelihood; use an evaluator")
    if not fit.classes:
        # With no residual left, the Gaussian likelihood measures only rounding.
        require_spare_rows(fit, parameters(fit))
    if not math.isfinite(fit.log_likelihood):
        raise NotApplicable("the likelihood is not finite, as when a fit is exact")
    return -2 * fit.log_likelihood


def likelihood_parameters(fit: FitSummary) -> float:
    """K: a Gaussian likelihood also estimates the noise variance."""
    return parameters(fit) + (0 if fit.classes else 1)
