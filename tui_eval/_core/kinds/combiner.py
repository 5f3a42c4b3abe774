"""Combiners: weights for other candidates, learnt from their held-out predictions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from tui_eval._core.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False, kw_only=True)
class Members:
    """The candidates that may be combined. Arrays run over them."""

    values: Floats
    """Held-out predictions: (members, rows), or (members, rows, classes) probabilities."""
    grids: Ints
    """Which `--model` each comes from."""
    loss: Callable[[Floats], Floats]
    """The mean loss of each of several sets of predictions, stacked as `values` are."""


class Combiner(ABC):
    @abstractmethod
    def weights(self, members: Members) -> Floats:
        """One for each member, none negative. The host scales them to sum to 1."""

    def describe(self) -> str:
        """How it finds the weights, as a sentence for the report."""
        return ""
