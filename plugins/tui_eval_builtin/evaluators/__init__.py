"""Built-in evaluators."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.evaluators.bootstrap_632 import Bootstrap632
from tui_eval_builtin.evaluators.bootstrap_632plus import Bootstrap632Plus
from tui_eval_builtin.evaluators.bootstrap_direct import DirectBootstrap
from tui_eval_builtin.evaluators.bootstrap_oob import OutOfBagBootstrap
from tui_eval_builtin.evaluators.bootstrap_optimism import OptimismBootstrap
from tui_eval_builtin.evaluators.holdout import HoldoutValidation
from tui_eval_builtin.evaluators.kfold import CrossValidation
from tui_eval_builtin.evaluators.loo import LeaveOneOutValidation
from tui_eval_builtin.evaluators.resubstitution import Resubstitution
from tui_eval_builtin.evaluators.rolling_origin import RollingOriginValidation
from tui_eval_builtin.evaluators.time_ordered import TimeOrderedValidation


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_evaluator("resubstitution", Resubstitution)
    registry.add_evaluator("holdout", HoldoutValidation)
    registry.add_evaluator("kfold", CrossValidation)
    registry.add_evaluator("loo", LeaveOneOutValidation)
    registry.add_evaluator("time-ordered", TimeOrderedValidation)
    registry.add_evaluator("rolling-origin", RollingOriginValidation)
    registry.add_evaluator("bootstrap-direct", DirectBootstrap)
    registry.add_evaluator("bootstrap-optimism", OptimismBootstrap)
    registry.add_evaluator("bootstrap-oob", OutOfBagBootstrap)
    registry.add_evaluator("bootstrap-632", Bootstrap632)
    registry.add_evaluator("bootstrap-632plus", Bootstrap632Plus)
