"""A subset of the rows to select on, and drawing splits from it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from tui_eval._core.arrays import Ints
from tui_eval._core.dataset import Dataset
from tui_eval._core.errors import as_input_error
from tui_eval._core.seeds import derive_rng, derive_seed, fingerprint
from tui_eval._core.splits import Population, Resampling, population_of
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.plan.score_only import EveryRow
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
        return population_of(self.dataset)

    def draw(self, resampling: Resampling, purpose: str = "") -> SplitSet:
        key = (self.key, purpose, repr(resampling))
        splits = resampling.draw(self.population, derive_rng(*key))
        if not isinstance(resampling, EveryRow):
            splits = checked(splits, self.population)
        return SplitSet(self.population, splits, resampling, derive_seed(*key))

    def split_sets(self, plan: Plan) -> dict[Resampling, SplitSet]:
        """One split set for each distinct resampling of the plan."""
        split_sets: dict[Resampling, SplitSet] = {}
        for key, resampling in plan.resamplings.items():
            if plan.given_splits is not None and not split_sets:
                with as_input_error("splits", "In the splits file"):
                    given = to_rows(plan.given_splits, self.dataset.positions)
                    seed = derive_seed(self.key, "", repr(resampling))
                    splits = checked(given, self.population)
                    split_sets[resampling] = SplitSet(self.population, splits, resampling, seed)
            elif resampling not in split_sets:
                with as_input_error("evaluators", key):
                    split_sets[resampling] = self.draw(resampling)
        selecting = plan.resamplings.get(plan.select_by)
        if plan.races and selecting is not None and selecting.ordered:
            # The earliest block trains on too few rows to drop a candidate by.
            drawn, rows = split_sets[selecting], len(self.population)
            latest_first = sorted(drawn.splits, key=lambda split: -split.counts(rows).sum())
            split_sets[selecting] = SplitSet(self.population, latest_first, selecting, drawn.seed)
        return split_sets
