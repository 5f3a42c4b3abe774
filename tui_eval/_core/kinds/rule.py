"""Rules: which candidate wins, given the scores."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from tui_eval._core.support.arrays import Bools, Floats

_ROUNDING = 1e-10


@dataclass(frozen=True, eq=False, kw_only=True)
class Standings:
    losses: Floats
    """Each candidate's score, turned so that lower is better. Infinite where it has none."""
    standard_error: Callable[[int], float]
    """Gives the standard error of one candidate's entry in `losses`."""
    simplest: Callable[[Bools], int]
    """The simplest of the candidates marked."""

    def within(self, margin: float) -> Bools:
        """The candidates no worse than the best by more than this margin, or than rounding."""
        lowest = self.losses.min()
        close: Bools = self.losses <= lowest + margin + _ROUNDING * abs(lowest)
        return close

    def best(self) -> int:
        """The lowest loss, with equal ones going to the simpler candidate."""
        return self.simplest(self.within(0.0))


class Rule(ABC):
    uses_standard_error: ClassVar[bool] = False
    """It needs held-out rows, so a criterion cannot select under it."""

    @abstractmethod
    def choose(self, standings: Standings) -> int:
        """The winner's index."""

    def describe(self) -> str:
        """What it chooses, to come before "was selected" in the report."""
        return ""
