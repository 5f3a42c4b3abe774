"""The costs of a miss and of a false alarm: given by `--cost`, or implied by a fixed threshold."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tui_eval._core.kinds.metric import Metric
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._engine.plan import defaults
from tui_eval._engine.plan.threshold import Threshold
from tui_eval._host.catalogue import OWN_ORIGIN, Catalogue
from tui_eval._host.configured import Configured


@dataclass(frozen=True)
class Costs:
    miss: float = 1.0
    false_alarm: float = 1.0

    @property
    def break_even(self) -> float:
        """The probability from which calling a row positive is the cheaper choice."""
        return self.false_alarm / (self.false_alarm + self.miss)

    @classmethod
    def parse(cls, text: str) -> Costs:
        words = re.split(r"[,;\s]+", re.sub(r"\s*=\s*", "=", text.strip().casefold()))
        pairs = [word.replace("-", "_", word.startswith("false")).partition("=") for word in words]
        try:
            given = {name: float(number) for name, _, number in pairs}
            if len(given) == len(pairs) and all(0 < cost < math.inf for cost in given.values()):
                return cls(**given)
        except (TypeError, ValueError):
            pass
        raise InputError(
            f'The costs "{text}" must be numbers above 0, as in miss=10,false-alarm=1.', "cost"
        )


def with_costs(specs: Sequence[str], study: Study, catalogue: Catalogue) -> list[str]:
    """The metrics' specs, where the built-in `cost` takes the study's costs. `--cost` adds it."""
    name = catalogue.own(defaults.COST, "metric")
    if study.cost is not None:
        costs = Costs.parse(study.cost)
    elif study.threshold and (threshold := Threshold.parse(study.threshold)).sensitivity is None:
        costs = Costs(round(1 - threshold.probability, 12), threshold.probability)
    else:
        return list(specs)
    spec = f"{name} miss={costs.miss!r} false-alarm={costs.false_alarm!r}"
    spelt = [spec if each.strip().casefold() == name else each for each in specs]
    return spelt if spec in spelt or study.cost is None else [*spelt, spec]


def costs_among(metrics: Iterable[Configured[Metric]]) -> Costs | None:
    """The costs that the built-in `cost` metric was given, if the study has that metric."""
    for metric in metrics:
        if (metric.name, metric.origin) == (defaults.COST, OWN_ORIGIN):
            miss, false_alarm = (float(str(cost)) for cost in metric.params.values())
            return Costs(miss, false_alarm) if miss or false_alarm else None
    return None
