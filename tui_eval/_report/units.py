"""Metrics as people read them: in the target's own units. Imports nothing heavy.

A squared error is shown as its root, which ranks candidates alike. Stored results keep the square.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

from tui_eval._core.results.result import MetricSummary, Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._report.numbers import interval_text, number, percent, percents, value_text

SQUARED, ROOT, MISTAKES, RANKING = "mse", "rmse", "error", "auc"
CASES_FOUND = "sensitivity"
_OF_PROBABILITIES = ("log-loss", "brier")
_NAMES = {MISTAKES: "mistakes", RANKING: "AUC"}
_MEANINGS = {
    ROOT: 'That is a typical miss (rmse), in the units of "{target}".',
    "mae": 'That is the average miss, in the units of "{target}".',
    "mase": "That is the average miss, where 1 is the past's miss in repeating an earlier value.",
}


def metric_name(name: str, *, is_root: bool = True) -> str:
    """As it is shown."""
    return ROOT if is_root and name == SQUARED else _NAMES.get(name, name)


@dataclass(frozen=True)
class Units:
    """How one metric of a result is shown. Its methods take values as the result holds them."""

    metric: MetricSummary
    is_root: bool = False

    @classmethod
    def of(cls, result: Result, name: str | None = None) -> Self:
        """By default, of the metric that selects. Beside an rmse, an mse stays as it is."""
        metrics = {metric.name: metric for metric in result.metrics}
        metric = metrics[name] if name else result.metric
        return cls(metric, metric.name == SQUARED and ROOT not in metrics)

    @property
    def name(self) -> str:
        return metric_name(self.metric.name, is_root=self.is_root)

    def meaning(self, target: str) -> str:
        """A sentence on what a figure measures, where the metric's name does not say."""
        return _MEANINGS.get(self.name, "").format(target=target)

    def of_value(self, value: float | None) -> float | None:
        return math.sqrt(max(value, 0)) if self.is_root and value is not None else value

    def of_estimate(self, estimate: Estimate) -> Estimate:
        if not self.is_root:
            return estimate
        value, low, high = map(self.of_value, (estimate.value, estimate.low, estimate.high))
        return replace(estimate, value=value, low=low, high=high)

    def behind(self, difference: Estimate | None, own: Estimate) -> Estimate:
        """How much worse than the winner's a score is, given its difference from the winner's."""
        if difference is None or difference.value is None:
            return Estimate(None)
        value, low, high = difference.value, difference.low, difference.high
        if self.metric.higher_is_better:
            return Estimate(-value, high and -high, low and -low)
        if not self.is_root:
            return difference
        if own.value is None:
            return Estimate(None)
        winners = max(own.value - value, 0)

        def gap(squared: float | None) -> float | None:
            if squared is None:
                return None
            return math.sqrt(max(winners + squared, 0)) - math.sqrt(winners)

        return Estimate(gap(value), gap(low), gap(high))

    def texts(self, estimate: Estimate) -> tuple[str, str]:
        """The value and its interval, as a sentence says them."""
        return self._texts(self.of_estimate(estimate))

    def cell(self, estimate: Estimate) -> str:
        """The value for a table, in which shares have the same decimals."""
        if self.metric.is_share:
            return percent(estimate.value, 0.001)
        return value_text(self.of_estimate(estimate))

    def exact(self, value: float | None) -> str:
        """A value that is known, such as a true error."""
        return self.cell(Estimate(value))

    def rough(self, value: float | None) -> str:
        """A value that has no interval yet."""
        return percent(value) if self.metric.is_share else number(self.of_value(value), 2)

    def ends(self, shown: Estimate) -> str:
        """The interval of what `of_estimate` or `behind` gave."""
        return self._texts(shown)[1]

    def _texts(self, shown: Estimate) -> tuple[str, str]:
        if self.metric.is_share:
            return percents(shown)
        return value_text(shown), interval_text(shown, " to ")


def units_of_truth(result: Result) -> Units:
    """For `true_error`, a mean squared error or an error rate whatever the study's metrics are."""
    if result.data.classes:
        return Units(MetricSummary(name=MISTAKES, higher_is_better=False, is_share=True))
    squared = MetricSummary(name=SQUARED, higher_is_better=False, is_share=False)
    return (
        Units(squared, is_root=True) if squared not in result.metrics else Units.of(result, SQUARED)
    )


def in_reading_order(result: Result) -> list[Units]:
    """The study's order, but mistakes and the AUC come before a loss that few can picture."""
    names = [metric.name for metric in result.metrics]
    if names[0] in _OF_PROBABILITIES:
        names.sort(key=lambda name: (name != MISTAKES, name != RANKING))
    return [Units.of(result, name) for name in names]
