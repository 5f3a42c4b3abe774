"""A split set: one resampling's splits, and the layout of their test rows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Output, Predictions
from tui_eval._core.splitting.resamplings import KFold, rows_by
from tui_eval._core.splitting.rolling_origins import RollingOrigins
from tui_eval._core.splitting.splits import Population, Resampling, Split
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.seeds import derive_rng, fingerprint

RESAMPLES = 500
_FEWEST_PERIODS = 3
PARTS_OF_A_TEST = 5
# With more units than this, they are dealt at random into this many bins, and the bins are
# resampled. Those are independent too, and far cheaper.
_MOST_BINS = 2000


class SplitSet:
    """The splits that one resampling drew, and the resamples of their test rows."""

    def __init__(
        self, population: Population, splits: Sequence[Split], resampling: Resampling, seed: int
    ) -> None:
        self.population = population
        self.splits = sorted(splits, key=lambda split: split.repeat)
        self.overlapping = resampling.overlapping
        self.ordered = resampling.ordered
        self.seed = seed
        self._resampling = resampling
        self._times_tested: dict[int, Ints] = {}

    @classmethod
    def of(cls, held_out: PredictionSet) -> SplitSet:
        """The folds of a prediction set, over its rows alone."""
        predictions, folds = held_out.predictions, held_out.folds
        units = np.arange(len(folds)) if held_out.groups is None else held_out.groups
        order = np.arange(units.max() + 1)
        population = Population(
            y=predictions.truth,
            classes=predictions.classes,
            units=units,
            order=order,
            weights=predictions.weights,
        )
        tests = [Split(test=rows) for rows in rows_by(folds)]
        split_set = cls(population, tests, KFold(), held_out._seed)
        split_set.test_to_train = held_out._test_to_train
        if held_out._periods is not None:
            split_set.periods = held_out._periods[split_set.tested_rows]
        return split_set

    def prediction_set(
        self,
        predictions: Predictions,
        output: Output,
        positions: Ints,
        source: Literal["data", "test"] = "data",
    ) -> PredictionSet:
        """The first repeat of one model's predictions, which are laid out as `tested_rows`."""
        places = np.argsort(self.tested_rows[self.repeats[0]])
        rows, units = self.tested_rows[places], self.units
        return PredictionSet(
            predictions=predictions.on_rows(places),
            output=output,
            source=source,
            positions=positions[rows],
            folds=np.unique(self.offsets.searchsorted(places, "right"), return_inverse=True)[1],
            groups=None if units is None else np.unique(units[rows], return_inverse=True)[1],
            _periods=None if self.periods is None else self.periods[places],
            _seed=self.seed,
            _test_to_train=self.test_to_train,
        )

    def __len__(self) -> int:
        return len(self.splits)

    @cached_property
    def key(self) -> str:
        parts = (part for split in self.splits for part in (split.train, split.test))
        as_int64 = (None if part is None else part.astype(np.int64) for part in parts)
        return fingerprint(self.seed, self.overlapping, *map(fingerprint, as_int64))

    @cached_property
    def tested_rows(self) -> Ints:
        """The test parts, laid end to end as held-out predictions are."""
        return np.concatenate(self._test_parts)

    @cached_property
    def offsets(self) -> Ints:
        """Where each test part starts in `tested_rows`, and where the last one ends."""
        return np.cumsum([0, *map(len, self._test_parts)])

    @cached_property
    def repeats(self) -> list[slice]:
        """The slice of `tested_rows` that each repeat covers.

        A split that tests a row again starts a new repeat, even if its `repeat` number is the same.
        """
        last_tested_in = np.full(len(self.population), -1)
        starts: list[int] = []
        repeat = None
        for split, rows, start in zip(self.splits, self._test_parts, self.offsets, strict=False):
            if len(rows) and (split.repeat != repeat or last_tested_in[rows].max() == len(starts)):
                starts.append(int(start))
                repeat = split.repeat
            last_tested_in[rows] = len(starts)
        return [slice(*ends) for ends in pairwise([*starts, len(self.tested_rows)])]

    def times_tested(self, splits: int) -> Ints:
        """How often each row is held out by the first so many splits."""
        if splits not in self._times_tested:
            rows = len(self.population)
            known = max((count for count in self._times_tested if count < splits), default=0)
            times = self._times_tested.get(known, np.zeros(rows, dtype=np.intp)).copy()
            if self.overlapping:
                for split in self.splits[known:splits]:
                    times[split.held_out(rows)] += 1
            else:
                tested = self.tested_rows[self.offsets[known] : self.offsets[splits]]
                times += np.bincount(tested, minlength=rows)
            self._times_tested = {splits: times}
        return self._times_tested[splits]

    @cached_property
    def units(self) -> Ints | None:
        """Each row's independent unit, or `None` where the rows themselves are independent."""
        population = self.population
        if (clusters := self._resampling.clusters(population)) is not None:
            return clusters
        if not self.ordered:
            return population.units if population.unit_count < len(population) else None
        if population.origins is not None and len(self) >= _FEWEST_PERIODS:
            assert self.periods is not None
            # Series share their shocks, and steps their origin's mistake.
            origins = np.zeros(len(population), dtype=np.intp)
            origins[self.tested_rows] = self.periods
            return origins
        is_tested = np.bincount(population.units, self.times_tested(len(self))) > 0
        tested = population.order[is_tested[population.order]]
        # As many blocks as the root of the rows, or else each group a block of its own.
        count = math.ceil(np.count_nonzero(self.times_tested(len(self))) ** 0.5)
        blocks = np.zeros(population.unit_count, dtype=np.intp)
        blocks[tested] = np.arange(len(tested)) * min(count, len(tested)) // len(tested)
        return blocks[population.units]

    @cached_property
    def for_racing(self) -> SplitSet:
        """The same splits, with finer units than a forecast's origins: a race only saves time."""
        if self.population.origins is None:
            return self
        population = replace(self.population, origins=None)
        return SplitSet(population, self.splits, RollingOrigins(), self.seed)

    @cached_property
    def periods(self) -> Ints | None:
        """In time order, the period of each of `tested_rows`, from 0 for the earliest.

        Each split is one. Where they are too few to compare, the tested times are cut evenly.
        """
        if not self.ordered or self.overlapping:
            return None
        if len(self) >= _FEWEST_PERIODS:
            # A race takes the latest first. The later a period, the more rows come before it.
            trained = [split.counts(len(self.population)).sum() for split in self.splits]
            ranks = np.argsort(trained, kind="stable").argsort()
            return np.unique(np.repeat(ranks, np.diff(self.offsets)), return_inverse=True)[1]
        times, places = np.unique(
            self.population.places_in_time[self.tested_rows], return_inverse=True
        )
        return places * min(PARTS_OF_A_TEST, len(times)) // len(times)

    @cached_property
    def bins(self) -> Ints:
        """Each row's bin: the column of `resamples` that says how often the row is drawn."""
        tested = self.times_tested(len(self)) > 0
        units = np.flatnonzero(tested) if self.units is None else self.units[tested]
        distinct, numbered = np.unique(units, return_inverse=True)
        bins = np.zeros(len(tested), dtype=np.intp)
        bins[tested] = derive_rng(self.seed, "bins").permutation(len(distinct))[numbered]
        return bins % _MOST_BINS

    @cached_property
    def resamples(self) -> Floats:
        """(resamples, bins): how often each bin is drawn. All candidates share these draws."""
        count = int(self.bins.max()) + 1
        drawn = derive_rng(self.seed, "resamples").integers(count, size=(RESAMPLES, count))
        drawn += np.arange(RESAMPLES)[:, np.newaxis] * count
        return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)

    @cached_property
    def test_to_train(self) -> float:
        rows = len(self.population)
        tested = int(self.times_tested(len(self)).sum())
        trained = sum(
            rows - len(split.held_out(rows)) if split.train is None else len(split.train)
            for split in self.splits
        )
        return tested / trained if trained else math.nan

    @cached_property
    def _test_parts(self) -> list[Ints]:
        return [split.held_out(len(self.population)) for split in self.splits]
