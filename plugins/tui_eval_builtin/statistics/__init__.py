"""Built-in statistics."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.statistics.correlation import Correlation
from tui_eval_builtin.statistics.mean import Mean
from tui_eval_builtin.statistics.median import Median
from tui_eval_builtin.statistics.sd import StandardDeviation
from tui_eval_builtin.statistics.variance import Variance


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_statistic("mean", Mean)
    registry.add_statistic("median", Median)
    registry.add_statistic("variance", Variance)
    registry.add_statistic("sd", StandardDeviation)
    registry.add_statistic("correlation", Correlation)
