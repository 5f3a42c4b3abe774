"""The standard resamplings. Evaluators that name the same one share its fits."""

from dataclasses import dataclass

import numpy as np

from tui_eval._core.arrays import Ints
from tui_eval._core.splits import Population, Resampling, Split

_QUANTILE_STRATA = 5


@dataclass(frozen=True)
class KFold(Resampling):
    """Shuffled, stratified folds. With fewer rows or groups than folds, each is its own fold."""

    folds: int = 10
    repeats: int = 1

    def count(self, population: Population) -> int:
        return min(self.folds, population.unit_count) * self.repeats

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        _require_units(population, 2)
        folds = min(self.folds, population.unit_count)
        splits = []
        for repeat in range(self.repeats):
            fold = np.empty(population.unit_count, dtype=np.intp)
            fold[_shuffled_within_strata(population, rng)] = np.arange(len(fold)) % folds
            splits += [Split(test=rows, repeat=repeat) for rows in _members(fold[population.units])]
        return splits


@dataclass(frozen=True)
class Holdout(Resampling):
    """A shuffled, stratified share of the rows kept aside."""

    fraction: float = 1 / 3
    repeats: int = 1

    def count(self, population: Population) -> int:
        return self.repeats

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        _require_units(population, 2)
        units = population.unit_count
        size = min(max(round(self.fraction * units), 1), units - 1)
        splits = []
        for repeat in range(self.repeats):
            evenly_spaced = ((np.arange(size) + rng.random()) * units / size).astype(np.intp)
            tested = _shuffled_within_strata(population, rng)[evenly_spaced]
            splits.append(Split(test=population.rows_of(tested), repeat=repeat))
        return splits


@dataclass(frozen=True)
class LeaveOneOut(Resampling):
    """Each row, or each group, held out in turn."""

    def count(self, population: Population) -> int:
        return population.unit_count

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        _require_units(population, 2)
        return [Split(test=rows) for rows in _members(population.units)]


@dataclass(frozen=True)
class Bootstrap(Resampling):
    """Plain draws, with replacement, of rows or of whole groups."""

    samples: int = 200
    overlapping = True

    def count(self, population: Population) -> int:
        return self.samples

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        _require_units(population, 2)
        units = population.unit_count
        draws = rng.integers(units, size=(self.samples, units), dtype=np.int32)
        if units == len(population):
            return [Split(train=rows) for rows in draws]
        return [Split(train=population.rows_of(drawn)) for drawn in draws]


@dataclass(frozen=True)
class TimeOrdered(Resampling):
    """Cuts time into `folds` + 1 blocks, and tests each but the first on all that came before.

    The `gap` rows, or groups, just before a test block are in neither part.
    """

    folds: int = 5
    gap: int = 0
    ordered = True

    def count(self, population: Population) -> int:
        return self.folds

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        _require_units(population, self.folds + self.gap + 1)
        order = population.order
        size = (len(order) - self.gap) // (self.folds + 1)
        return [
            Split(
                train=population.rows_of(order[: start - self.gap]),
                test=population.rows_of(order[start : start + size]),
            )
            for start in range(len(order) - self.folds * size, len(order), size)
        ]


def _require_units(population: Population, needed: int) -> None:
    if population.unit_count < needed:
        noun = "rows" if population.unit_count == len(population) else "groups"
        raise ValueError(f"needs at least {needed} {noun}, and there are {population.unit_count}")


def _members(labels: Ints) -> list[Ints]:
    """The indices that carry each label."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def _shuffled_within_strata(population: Population, rng: np.random.Generator) -> Ints:
    """The units, stratum after stratum. Dealing them out in turn balances every part."""
    units = population.units
    level = np.bincount(units, population.y) / np.bincount(units)
    if population.classes and len(level) == len(units):
        strata = level.astype(np.int16)
    else:
        edges = np.quantile(level, np.arange(1, _QUANTILE_STRATA) / _QUANTILE_STRATA)
        strata = np.searchsorted(edges, level).astype(np.int16)
    shuffled = rng.permutation(len(level))
    return shuffled[np.argsort(strata[shuffled], kind="stable")]
