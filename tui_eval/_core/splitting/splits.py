"""Splits, and the base class of whatever draws them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.support.arrays import Floats, Ints, Targets, read_only


@dataclass(frozen=True, eq=False, kw_only=True, slots=True)
class Split:
    """Row indices. A part left as `None` is all rows not in the other; `train` may repeat rows."""

    train: Ints | None = None
    test: Ints | None = None
    repeat: int = 0
    """Held-out predictions are pooled within a repeat, and scores averaged over repeats."""

    def __post_init__(self) -> None:
        # Every candidate and evaluator is handed the same arrays.
        for name in ("train", "test"):
            if (part := getattr(self, name)) is not None:
                object.__setattr__(self, name, read_only(np.asarray(part)))

    def counts(self, rows: int) -> Ints:
        """How often each of the dataset's rows is in the training part."""
        if self.train is not None:
            return np.bincount(self.train, minlength=rows)
        counts = np.ones(rows, dtype=np.intp)
        if self.test is not None:
            counts[self.test] = 0
        return counts

    def held_out(self, rows: int) -> Ints:
        """The indices of the rows that are tested."""
        return np.flatnonzero(self.counts(rows) == 0) if self.test is None else self.test


@dataclass(frozen=True, eq=False, kw_only=True)
class Population:
    """What a resampling may know of the rows that it splits."""

    y: Targets
    classes: int
    """0 for regression."""
    units: Ints
    """Each row's unit, from 0: its group, or itself. A unit never straddles a split."""
    order: Ints
    """The units from earliest to latest."""
    times: Floats | None = None
    """When each unit in `order` starts, where the study names a time."""
    row_times: Floats | None = None
    """Each row's own time, which in a group may be later than the group's start."""
    origins: Floats | None = None
    """In a forecast, the time from which each row is predicted."""
    weights: Floats | None = None
    """How much each row counts in a score, where the study weights them."""
    columns: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """Those that options name, under the options' values."""

    def __len__(self) -> int:
        return len(self.y)

    @property
    def unit_count(self) -> int:
        return len(self.order)

    @property
    def places_in_time(self) -> Ints:
        """For each row, how many distinct times come before its unit's start."""
        places = np.empty(self.unit_count, dtype=np.intp)
        starts = np.arange(self.unit_count) if self.times is None else self.times
        places[self.order] = np.unique(starts, return_inverse=True)[1]
        return places[self.units]

    def cut(self, place: int) -> int:
        """Moves a cut in `order` back until it does not separate units that share a time."""
        return place if self.times is None else int(self.times.searchsorted(self.times[place]))

    def rows_of(self, units: Ints) -> Ints:
        """The rows of these units, ascending, each as often as its unit is named."""
        return np.repeat(
            np.arange(len(self)), np.bincount(units, minlength=self.unit_count)[self.units]
        )


class Resampling(ABC):
    """A way to draw splits. Make it a frozen dataclass: equal ones share their splits and fits."""

    overlapping: ClassVar[bool] = False
    """Test parts overlap within a repeat, as a bootstrap's do, so they cannot be pooled."""
    ordered: ClassVar[bool] = False
    """Rows follow each other in time, so intervals count blocks of rows."""

    @abstractmethod
    def draw(self, population: Population, rng: np.random.Generator) -> Sequence[Split]:
        """The splits. Raise `ValueError`, with the remedy, where there are too few rows."""

    def clusters(self, population: Population) -> Ints | None:
        """Override to give each row's cluster, from 0, if it keeps more than units together.

        Intervals and ties then count clusters, as they count groups.
        """
        return None

    def count(self, population: Population) -> int:
        """How many splits `draw` gives. Override it so that a huge plan is refused at once."""
        return len(self.draw(population, np.random.default_rng(0)))


def population_of(dataset: Dataset) -> Population:
    info = dataset.info
    population = population_from(dataset.y, len(dataset.classes), info.groups, info.times)
    return replace(population, weights=info.weights, origins=info.origins, columns=info.columns)


def population_from(
    y: Targets, classes: int, groups: Ints | None, times: Floats | None
) -> Population:
    units = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
    rows = np.arange(len(y)) if times is None else times.argsort(kind="stable")
    if groups is not None:
        rows = rows[np.sort(np.unique(units[rows], return_index=True)[1])]
    return Population(
        y=read_only(y),
        classes=classes,
        units=read_only(units),
        order=read_only(units[rows]),
        times=None if times is None else read_only(times[rows]),
        row_times=None if times is None else read_only(times),
    )
