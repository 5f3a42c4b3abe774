"""A subset of the rows to select on."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from tui_eval._core.arrays import Ints
from tui_eval._core.dataset import Dataset
from tui_eval._core.seeds import fingerprint
from tui_eval._core.splits import Population, population_of


@dataclass(frozen=True, eq=False)
class Subset:
    """All rows of a dataset, or an outer training part."""

    whole: Dataset
    seed: int
    rows: Ints | None = None

    @cached_property
    def dataset(self) -> Dataset:
        return self.whole if self.rows is None else self.whole.take(self.rows)

    @cached_property
    def key(self) -> str:
        """Tells parts of one dataset apart."""
        return fingerprint(self.seed, self.rows)

    @cached_property
    def population(self) -> Population:
        return population_of(self.dataset)
