"""Built-in criteria."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.criteria.aic import Aic
from tui_eval_builtin.criteria.aicc import CorrectedAic
from tui_eval_builtin.criteria.bic import Bic
from tui_eval_builtin.criteria.bic_mse import BicOnSquaredError
from tui_eval_builtin.criteria.cp import MallowsCp
from tui_eval_builtin.criteria.gcv import GeneralisedCrossValidation
from tui_eval_builtin.criteria.vc import VapnikChervonenkis


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_criterion("cp", MallowsCp)
    registry.add_criterion("bic-mse", BicOnSquaredError)
    registry.add_criterion("aic", Aic)
    registry.add_criterion("aicc", CorrectedAic)
    registry.add_criterion("bic", Bic)
    registry.add_criterion("gcv", GeneralisedCrossValidation)
    registry.add_criterion("vc", VapnikChervonenkis)
