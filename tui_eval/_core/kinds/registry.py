"""The one hook, and the staging area that a plugin registers into."""

from typing import Any, TypeAlias

import pluggy

from tui_eval._core.kinds import Kind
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

API_VERSION = 3
PROJECT = "tui_eval"
hookimpl = pluggy.HookimplMarker(PROJECT)

Registration: TypeAlias = tuple[Kind, str, type[Any]]


class Registry:
    """What `tui_eval_register` is given. Nothing counts unless the hook returns."""

    def __init__(self, staged: list[Registration]) -> None:
        self._staged = staged

    def require_api(self, version: int) -> None:
        """Declines to load, with a clear reason, in a tui-eval that is too old."""
        if version > API_VERSION:
            raise ValueError(
                f"it needs version {version} of the plugin API, and this tui-eval has "
                f"{API_VERSION}; upgrade tui-eval"
            )

    def add_family(self, name: str, family: type[Family]) -> None:
        self._staged.append(("family", name, family))

    def add_ensemble(self, name: str, ensemble: type[Ensemble]) -> None:
        self._staged.append(("ensemble", name, ensemble))

    def add_step(self, name: str, step: type[Step]) -> None:
        self._staged.append(("step", name, step))

    def add_evaluator(self, name: str, evaluator: type[Evaluator]) -> None:
        self._staged.append(("evaluator", name, evaluator))

    def add_criterion(self, name: str, criterion: type[Criterion]) -> None:
        self._staged.append(("criterion", name, criterion))

    def add_metric(self, name: str, metric: type[Metric]) -> None:
        self._staged.append(("metric", name, metric))

    def add_interval(self, name: str, interval: type[Interval]) -> None:
        self._staged.append(("interval", name, interval))

    def add_rule(self, name: str, rule: type[Rule]) -> None:
        self._staged.append(("rule", name, rule))

    def add_search(self, name: str, search: type[Search]) -> None:
        self._staged.append(("search", name, search))

    def add_combiner(self, name: str, combiner: type[Combiner]) -> None:
        self._staged.append(("combiner", name, combiner))

    def add_statistic(self, name: str, statistic: type[Statistic]) -> None:
        self._staged.append(("statistic", name, statistic))

    def add_diagnostic(self, name: str, diagnostic: type[Diagnostic]) -> None:
        self._staged.append(("diagnostic", name, diagnostic))


class Hooks:
    @pluggy.HookspecMarker(PROJECT)
    def tui_eval_register(self, registry: Registry) -> None:
        """Add the plugin's components to `registry`."""
