"""Built-in diagnostics, in the order in which they are shown."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.diagnostics.calibration import Calibration
from tui_eval_builtin.diagnostics.classes import Classes
from tui_eval_builtin.diagnostics.coefficients import Coefficients
from tui_eval_builtin.diagnostics.decision_curve import DecisionCurve
from tui_eval_builtin.diagnostics.effects import Effects
from tui_eval_builtin.diagnostics.importance import Importance
from tui_eval_builtin.diagnostics.learning_curve import LearningCurve
from tui_eval_builtin.diagnostics.residuals import Residuals
from tui_eval_builtin.diagnostics.roc import Roc
from tui_eval_builtin.diagnostics.subgroups import Subgroups
from tui_eval_builtin.diagnostics.words import Words


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_diagnostic("classes", Classes)
    registry.add_diagnostic("roc", Roc)
    registry.add_diagnostic("residuals", Residuals)
    registry.add_diagnostic("calibration", Calibration)
    registry.add_diagnostic("decision-curve", DecisionCurve)
    registry.add_diagnostic("subgroups", Subgroups)
    registry.add_diagnostic("coefficients", Coefficients)
    registry.add_diagnostic("words", Words)
    registry.add_diagnostic("importance", Importance)
    registry.add_diagnostic("effects", Effects)
    registry.add_diagnostic("learning-curve", LearningCurve)
