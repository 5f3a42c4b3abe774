"""A subset of the rows to select on."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.splitting.splits import Population, population_of
from tui_eval._core.support.arrays import Ints
from tui_eval._core.support.seeds import fingerprint


@dataclass(frozen=True, eq=False)
class RowSubset:
    """All rows of a dataset, or an outer training part."""

    whole: Dataset
    seed: int
    rows: Ints | None = None

    @cached_property
    def dataset(self) -> Dataset:
        return self.whole if self.rows is None else self.whole.take(self.rows)

    @cached_property
    def key(self) -> str:
        """A fingerprint that differs between subsets of one dataset, and between seeds."""
        return fingerprint(self.seed, self.rows)

    @cached_property
    def population(self) -> Population:
        return population_of(self.dataset)
