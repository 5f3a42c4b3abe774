"""Families that are linear in their coefficients."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.families.linear.least_squares import Linear
from tui_eval_builtin.families.linear.logistic import Logistic
from tui_eval_builtin.families.linear.polynomial import Polynomial
from tui_eval_builtin.families.linear.ridge import Ridge
from tui_eval_builtin.families.linear.spline import Spline


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_family("linear", Linear)
    registry.add_family("ridge", Ridge)
    registry.add_family("polynomial", Polynomial)
    registry.add_family("spline", Spline)
    registry.add_family("logistic", Logistic)
