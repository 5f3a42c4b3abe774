"""The standard resamplings. Evaluators that name the same one share its fits."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tui_eval._core.splitting.splits import Population, Resampling, Split
from tui_eval._core.support.arrays import Ints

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
            splits += [Split(test=rows, repeat=repeat) for rows in rows_by(fold[population.units])]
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
        return [Split(test=rows) for rows in rows_by(population.units)]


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

    The `gap` rows, or groups, just before a test block are in neither part. Rows of one time
    stay on one side of a cut.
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
        even_starts = range(len(order) - self.folds * size, len(order), size)
        return splits_in_time(population, even_starts, self.gap)


@dataclass(frozen=True)
class Periods(TimeOrdered):
    """Tests each of the last `folds` periods on all that was known before it.

    A period holds `length` distinct times. Without that, the periods share the later half of the
    times, so that five are a tenth each. A group is tested in the period in which it starts.
    """

    length: int | None = None

    def count(self, population: Population) -> int:
        return len(self._starts(population))

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        _require_units(population, self.gap + 2)
        splits = splits_in_time(population, self._starts(population), self.gap)
        return [known_before_the_test(split, population) for split in splits]

    def _starts(self, population: Population) -> list[int]:
        """Places in the order. At least a period's length is left to train on."""
        times = population.times
        firsts = np.arange(population.unit_count)
        if times is not None:
            firsts = np.unique(times, return_index=True)[1]
        length = self.length or max(round(len(firsts) / (2 * self.folds)), 1)
        latest_first = range(len(firsts) - length, length - 1, -length)
        return [int(firsts[at]) for at in latest_first[: self.folds]]


def known_before_the_test(split: Split, population: Population) -> Split:
    """Without the training rows that an earlier group has from the test's first time on."""
    times, train = population.row_times, split.train
    if times is None or train is None:
        return split
    return Split(train=train[times[train] < times[split.test].min()], test=split.test)


def splits_in_time(population: Population, starts: Iterable[int], gap: int) -> list[Split]:
    """Tests from each of these places in the order up to the next, and trains on the past."""
    order = population.order
    cuts = sorted({cut for cut in map(population.cut, starts) if cut > gap})
    if not cuts:
        raise ValueError("the rows have too few different times to train on a past")
    return [
        Split(
            train=population.rows_of(order[: start - gap]),
            test=population.rows_of(order[start:stop]),
        )
        for start, stop in pairwise([*cuts, len(order)])
    ]


def _require_units(population: Population, needed: int) -> None:
    if population.unit_count < needed:
        noun = "rows" if population.unit_count == len(population) else "groups"
        raise ValueError(f"needs at least {needed} {noun}, and there are {population.unit_count}")


def rows_by(labels: Ints) -> list[Ints]:
    """The rows that carry each label."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def _shuffled_within_strata(population: Population, rng: np.random.Generator) -> Ints:
    """The units, stratum after stratum. Dealing them out in turn balances every part."""
    units = population.units
    if population.classes and population.unit_count == len(units):
        strata = population.y.astype(np.int16)
    elif population.classes:
        sizes = np.zeros((population.unit_count, population.classes))
        np.add.at(sizes, (units, population.y), 1)
        # A group's stratum is the class of which it holds the largest share. That spreads a rare
        # class over the parts.
        strata = (sizes / np.maximum(sizes.sum(axis=0), 1)).argmax(axis=1).astype(np.int16)
    else:
        level = np.bincount(units, population.y) / np.bincount(units)
        edges = np.quantile(level, np.arange(1, _QUANTILE_STRATA) / _QUANTILE_STRATA)
        strata = np.searchsorted(edges, level).astype(np.int16)
    shuffled = rng.permutation(len(strata))
    return shuffled[np.argsort(strata[shuffled], kind="stable")]
