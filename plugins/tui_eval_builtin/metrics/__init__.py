"""Built-in metrics."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.metrics.accuracy import Accuracy
from tui_eval_builtin.metrics.auc import AreaUnderCurve
from tui_eval_builtin.metrics.balanced_accuracy import BalancedAccuracy
from tui_eval_builtin.metrics.brier import Brier
from tui_eval_builtin.metrics.cost import Cost
from tui_eval_builtin.metrics.error import ErrorRate
from tui_eval_builtin.metrics.f1 import F1
from tui_eval_builtin.metrics.harmonic_mean import HarmonicMean
from tui_eval_builtin.metrics.log_loss import LogLoss
from tui_eval_builtin.metrics.mae import MeanAbsoluteError
from tui_eval_builtin.metrics.mase import MeanAbsoluteScaledError
from tui_eval_builtin.metrics.mse import MeanSquaredError
from tui_eval_builtin.metrics.poisson_deviance import PoissonDeviance
from tui_eval_builtin.metrics.pr_auc import AveragePrecision
from tui_eval_builtin.metrics.precision import Precision
from tui_eval_builtin.metrics.r2 import RSquared
from tui_eval_builtin.metrics.rmse import RootMeanSquaredError
from tui_eval_builtin.metrics.rmsse import RootMeanSquaredScaledError
from tui_eval_builtin.metrics.sensitivity import Sensitivity
from tui_eval_builtin.metrics.specificity import Specificity


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_metric("mse", MeanSquaredError)
    registry.add_metric("rmse", RootMeanSquaredError)
    registry.add_metric("mae", MeanAbsoluteError)
    registry.add_metric("r2", RSquared)
    registry.add_metric("poisson-deviance", PoissonDeviance)
    registry.add_metric("mase", MeanAbsoluteScaledError)
    registry.add_metric("rmsse", RootMeanSquaredScaledError)
    registry.add_metric("error", ErrorRate)
    registry.add_metric("accuracy", Accuracy)
    registry.add_metric("balanced-accuracy", BalancedAccuracy)
    registry.add_metric("sensitivity", Sensitivity)
    registry.add_metric("specificity", Specificity)
    registry.add_metric("harmonic-mean", HarmonicMean)
    registry.add_metric("precision", Precision)
    registry.add_metric("f1", F1)
    registry.add_metric("auc", AreaUnderCurve)
    registry.add_metric("pr-auc", AveragePrecision)
    registry.add_metric("cost", Cost)
    registry.add_metric("log-loss", LogLoss)
    registry.add_metric("brier", Brier)
