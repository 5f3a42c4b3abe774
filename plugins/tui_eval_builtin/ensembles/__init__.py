"""Ensembles of any family."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.ensembles.bagging import Bagging
from tui_eval_builtin.ensembles.boosting import Boosting


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_ensemble("bagging", Bagging)
    registry.add_ensemble("boosting", Boosting)
