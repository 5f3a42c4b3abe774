"""Searches: which candidates go on to the next splits, given the scores so far."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from tui_eval._core.support.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False, kw_only=True)
class Interim:
    """The candidates still in the search, all on the same splits. Arrays run over them."""

    losses: Floats
    """(candidates, resamples): the score on shared resamples of the rows, lower being better."""
    grids: Ints
    """Which `--model` each comes from."""
    rows: int
    """How many rows have been predicted so far."""
    groups: int | None
    """How many groups or blocks of time those are, where rows are not independent."""
    row_losses: Callable[[int], Floats | None]
    """One candidate's loss on each row, where the metric has such losses."""
    blend_weights: Callable[[], Floats]
    """Each one's weight in a blend of the predictions so far. All 0 where the study has none."""


class Search(ABC):
    sequential: ClassVar[bool] = True
    """It may drop candidates, so the splits are fitted one after another."""

    @abstractmethod
    def survivors(self, interim: Interim) -> Bools:
        """Marks the candidates that go on to the next splits: at least one."""

    def describe(self) -> str:
        """How it drops candidates, as a sentence for the report."""
        return ""
