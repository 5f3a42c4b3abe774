"""Built-in rules."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.rules.best import Best
from tui_eval_builtin.rules.first import First
from tui_eval_builtin.rules.one_se import OneStandardError


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_rule("best", Best)
    registry.add_rule("one-se", OneStandardError)
    registry.add_rule("first", First)
