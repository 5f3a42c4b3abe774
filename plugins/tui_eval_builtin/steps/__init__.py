"""Steps, which stand before a model in a spec."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.steps.calendar import Calendar
from tui_eval_builtin.steps.calibrate import Calibrate
from tui_eval_builtin.steps.clip import Clip
from tui_eval_builtin.steps.flag_gaps import FlagGaps
from tui_eval_builtin.steps.log_target import LogTarget
from tui_eval_builtin.steps.pca import Pca
from tui_eval_builtin.steps.scikit_learn import ScikitTransformer
from tui_eval_builtin.steps.select import Select
from tui_eval_builtin.steps.target_encode import TargetEncode
from tui_eval_builtin.steps.text.step import Text
from tui_eval_builtin.steps.trend import Trend


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_step("clip", Clip)
    registry.add_step("log-target", LogTarget)
    registry.add_step("pca", Pca)
    registry.add_step("select", Select)
    registry.add_step("target-encode", TargetEncode)
    registry.add_step("text", Text)
    registry.add_step("flag-gaps", FlagGaps)
    registry.add_step("calendar", Calendar)
    registry.add_step("trend", Trend)
    registry.add_step("calibrate", Calibrate)
    registry.add_step("sklearn:", ScikitTransformer)
