"""Fits that several candidates of a grid share, and the plain fit as a grid of one."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from tui_eval.api import Facts, Family, Floats, GridModel, LinearModel, Model, Rows, saved_as

_Candidate = TypeVar("_Candidate")


class GridFamily(Family):
    """A family that defines only `fit_grid`. Its plain fit is a grid of one candidate."""

    sampling_weights = True

    def fit(self, rows: Rows) -> Model:
        grid = self.fit_grid([self], rows)
        return LinearAlone(grid) if isinstance(grid, LinearGrid) else Alone(grid)


def places_by(grid: Sequence[_Candidate], key: Callable[[_Candidate], Hashable]) -> list[list[int]]:
    """The candidates' indices in the grid, grouped by key."""
    groups: dict[Hashable, list[int]] = {}
    for place, candidate in enumerate(grid):
        groups.setdefault(key(candidate), []).append(place)
    return list(groups.values())


def fit_groups(
    grid: Sequence[_Candidate],
    key: Callable[[_Candidate], Hashable],
    fit: Callable[[Sequence[_Candidate]], GridModel],
) -> GridModel:
    """Calls `fit` once on the candidates that have each key, and answers in the grid's order."""
    groups = places_by(grid, key)
    fits = [fit([grid[place] for place in group]) for group in groups]
    return fits[0] if len(fits) == 1 else _Groups(groups, fits)


@saved_as("grid-groups")
@dataclass(frozen=True, eq=False)
class _Groups(GridModel):
    """The fits of several groups of candidates, joined in the grid's order."""

    places: Sequence[Sequence[int]]
    fits: Sequence[GridModel]

    def predict(self, x: Floats) -> Floats:
        by_group: Floats = np.concatenate([fit.predict(x) for fit in self.fits])
        return by_group[np.argsort(np.concatenate(self.places))]

    def facts(self, candidate: int) -> Facts:
        return next(
            fit.facts(places.index(candidate))
            for places, fit in zip(self.places, self.fits, strict=True)
            if candidate in places
        )


@saved_as("alone")
@dataclass(frozen=True, eq=False)
class Alone(Model):
    """The model of a grid of one candidate."""

    grid: GridModel

    def predict(self, x: Floats) -> Floats:
        return np.asarray(self.grid.predict(x)[0])

    def facts(self) -> Facts:
        return self.grid.facts(0)


class LinearGrid(GridModel):
    @abstractmethod
    def coefficients(self, candidate: int) -> tuple[Floats, Floats]:
        """As `LinearModel.coefficients`."""


@saved_as("linear-alone")
@dataclass(frozen=True, eq=False)
class LinearAlone(Alone, LinearModel):
    grid: LinearGrid

    def coefficients(self) -> tuple[Floats, Floats]:
        return self.grid.coefficients(0)
