"""Built-in intervals."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.intervals.clopper_pearson import ClopperPearson
from tui_eval_builtin.intervals.corrected_t import CorrectedT
from tui_eval_builtin.intervals.delong import DeLong
from tui_eval_builtin.intervals.hall import Hall
from tui_eval_builtin.intervals.hoeffding import Hoeffding
from tui_eval_builtin.intervals.normal import Normal
from tui_eval_builtin.intervals.percentile import Percentile
from tui_eval_builtin.intervals.wilson import Wilson


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_interval("wilson", Wilson)
    registry.add_interval("clopper-pearson", ClopperPearson)
    registry.add_interval("hall", Hall)
    registry.add_interval("normal", Normal)
    registry.add_interval("corrected-t", CorrectedT)
    registry.add_interval("percentile", Percentile)
    registry.add_interval("delong", DeLong)
    registry.add_interval("hoeffding", Hoeffding)
