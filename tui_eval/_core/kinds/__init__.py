"""The kinds of component that a plugin can add, one base class to a file."""

from typing import Literal, TypeAlias

from tui_eval._core.kinds.combiner import Combiner
from tui_eval._core.kinds.criterion import Criterion
from tui_eval._core.kinds.diagnostic import Diagnostic
from tui_eval._core.kinds.evaluator import Evaluator
from tui_eval._core.kinds.family import Ensemble, Family
from tui_eval._core.kinds.interval import Interval
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.kinds.rule import Rule
from tui_eval._core.kinds.search import Search
from tui_eval._core.kinds.statistic import Statistic
from tui_eval._core.kinds.step import Step

Kind: TypeAlias = Literal[
    "family",
    "ensemble",
    "step",
    "evaluator",
    "criterion",
    "metric",
    "interval",
    "rule",
    "statistic",
    "search",
    "combiner",
    "diagnostic",
    "final",  # Built in only, so it has no base class.
]

BASE_CLASSES: dict[Kind, type] = {
    "family": Family,
    "ensemble": Ensemble,
    "step": Step,
    "evaluator": Evaluator,
    "criterion": Criterion,
    "metric": Metric,
    "interval": Interval,
    "rule": Rule,
    "statistic": Statistic,
    "search": Search,
    "combiner": Combiner,
    "diagnostic": Diagnostic,
}


def kind_of(cls: type) -> Kind | None:
    # An ensemble is a family too, and is listed after it.
    kinds = (kind for kind, base in reversed(BASE_CLASSES.items()) if issubclass(cls, base))
    return next(kinds, None)
