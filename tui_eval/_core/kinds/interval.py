"""Intervals: from the spread of held-out results to bounds on a score."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from tui_eval._core.kinds.metric import Metric
from tui_eval._core.scores.losses import LossSummary
from tui_eval._core.support.arrays import Floats

Bounds: TypeAlias = tuple[Floats, Floats]


@dataclass(frozen=True, eq=False, kw_only=True)
class Spread:
    """What an interval may use. Arrays run over candidates.

    The functions compute on demand, and raise `NotApplicable` where there is nothing to give.
    """

    metric: Metric
    confidence: float
    scores: Floats
    """The scores to put intervals around."""
    inflation: float
    """How much wider than for independent test rows the interval should be."""
    losses: Callable[[], LossSummary]
    """The per-row losses, moved so that their mean amounts to `scores`."""
    resampled_scores: Callable[[], Floats]
    """(candidates, resamples): how the score varies over resampled rows, around `scores`."""
    split_scores: Callable[[], Floats]
    """(candidates, splits): the score of each test part."""
    standard_errors: Callable[[], Floats]
    """The standard error that each score would have on independent test rows."""
    units: Callable[[], float]
    """How many independent rows, groups or blocks of time one repeat tests.

    For a metric that ranks pairs of rows, such as AUC, only units with the rarer class count.
    """
    test_to_train: float
    """The size of a test part over that of a training part."""
    with_unseen: Callable[[Bounds], Bounds] = lambda bounds: bounds
    """Widens bounds to allow for mistakes, or large errors, too rare to have been seen."""


class Interval(ABC):
    uses_inflation: ClassVar[bool] = False
    """It widens by `Spread.inflation`, and the report then states the factor."""

    @abstractmethod
    def bounds(self, spread: Spread) -> Bounds:
        """Both ends, on the metric's scale. The host orders them and keeps them in its range."""

    def describe(self) -> str:
        """Its name in the report's prose, before the word "intervals", such as "Wilson"."""
        return ""
