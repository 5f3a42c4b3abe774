"""Built-in searches."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.searches.grid import Grid
from tui_eval_builtin.searches.race import Race


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_search("grid", Grid)
    registry.add_search("race", Race)
