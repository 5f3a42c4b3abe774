"""The rows on which a selection runs, and the splits drawn from them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_eval._core.arrays import Ints, read_only
from tui_eval._core.dataset import Dataset
from tui_eval._core.seeds import derive_rng, derive_seed, fingerprint
from tui_eval._core.splits import Population, Resampling
from tui_eval._engine.plan.plan import Plan, blaming
from tui_eval._engine.resampling.given_splits import checked, to_rows
from tui_eval._engine.resampling.split_set import SplitSet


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
        dataset = self.dataset
        if dataset.groups is None:
            units = np.arange(len(dataset))
        else:
            units = np.unique(dataset.groups, return_inverse=True)[1]
        rows = (
            np.arange(len(units)) if dataset.times is None else dataset.times.argsort(kind="stable")
        )
        if dataset.groups is not None:
            rows = rows[np.sort(np.unique(units[rows], return_index=True)[1])]
        return Population(
            y=read_only(dataset.y),
            classes=len(dataset.classes),
            units=read_only(units),
            order=read_only(units[rows]),
            times=None if dataset.times is None else read_only(dataset.times[rows]),
        )

    def draw(self, resampling: Resampling, purpose: str = "") -> SplitSet:
        key = (self.key, purpose, repr(resampling))
        splits = resampling.draw(self.population, derive_rng(*key))
        return SplitSet(
            self.population, checked(splits, self.population), resampling, derive_seed(*key)
        )

    def split_sets(self, plan: Plan) -> dict[Resampling, SplitSet]:
        """One draw for each distinct resampling of the plan."""
        split_sets: dict[Resampling, SplitSet] = {}
        for key, resampling in plan.resamplings.items():
            if plan.given_splits is not None and not split_sets:
                with blaming("splits", "In the splits file"):
                    given = to_rows(plan.given_splits, self.dataset.positions)
                    seed = derive_seed(self.key, "", repr(resampling))
                    splits = checked(given, self.population)
                    split_sets[resampling] = SplitSet(self.population, splits, resampling, seed)
            elif resampling not in split_sets:
                with blaming("evaluators", key):
                    split_sets[resampling] = self.draw(resampling)
        return split_sets
