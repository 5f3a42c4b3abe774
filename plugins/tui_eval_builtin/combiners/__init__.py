"""Built-in combiners."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.combiners.average import Average
from tui_eval_builtin.combiners.blend import GreedyBlend


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_combiner("blend", GreedyBlend)
    registry.add_combiner("average", Average)
