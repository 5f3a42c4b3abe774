"""Families that are linear in their coefficients."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.families.linear.huber import Huber
from tui_eval_builtin.families.linear.kernel import Kernel
from tui_eval_builtin.families.linear.lasso import Lasso
from tui_eval_builtin.families.linear.lda import Lda
from tui_eval_builtin.families.linear.least_squares import Linear
from tui_eval_builtin.families.linear.logistic import Logistic
from tui_eval_builtin.families.linear.naive import Naive
from tui_eval_builtin.families.linear.pls import Pls
from tui_eval_builtin.families.linear.poisson import Poisson
from tui_eval_builtin.families.linear.polynomial import Polynomial
from tui_eval_builtin.families.linear.rbf import Rbf
from tui_eval_builtin.families.linear.ridge import Ridge
from tui_eval_builtin.families.linear.spline import Spline
from tui_eval_builtin.families.linear.subset import Subset


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_family("linear", Linear)
    registry.add_family("ridge", Ridge)
    registry.add_family("lasso", Lasso)
    registry.add_family("huber", Huber)
    registry.add_family("poisson", Poisson)
    registry.add_family("pls", Pls)
    registry.add_family("polynomial", Polynomial)
    registry.add_family("spline", Spline)
    registry.add_family("rbf", Rbf)
    registry.add_family("kernel", Kernel)
    registry.add_family("subset", Subset)
    registry.add_family("logistic", Logistic)
    registry.add_family("lda", Lda)
    registry.add_family("naive", Naive)
