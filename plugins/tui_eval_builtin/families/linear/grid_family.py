"""Families whose plain fit is a grid of one."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from tui_eval.api import Facts, Family, Floats, GridModel, Model, Rows

_Candidate = TypeVar("_Candidate")
_Key = TypeVar("_Key", bound=Hashable)


class GridFamily(Family):
    """Needs only `fit_grid`."""

    def fit(self, rows: Rows) -> Model:
        return _Only(self.fit_grid([self], rows))


@dataclass(frozen=True, eq=False)
class _Only(Model):
    models: GridModel

    def predict(self, x: Floats) -> Floats:
        return np.asarray(self.models.predict(x)[0])

    def facts(self) -> Facts:
        return self.models.facts(0)


def places_by(
    grid: Sequence[_Candidate], key: Callable[[_Candidate], _Key]
) -> dict[_Key, list[int]]:
    """The places in the grid of the candidates that share each key."""
    places: dict[_Key, list[int]] = {}
    for place, candidate in enumerate(grid):
        places.setdefault(key(candidate), []).append(place)
    return places


@dataclass(frozen=True, eq=False)
class Joined(GridModel):
    """A grid that was fitted in groups, each beside its candidates' places."""

    groups: Sequence[tuple[list[int], GridModel]]

    def predict(self, x: Floats) -> Floats:
        predicted = np.empty((sum(len(places) for places, _ in self.groups), len(x)))
        for places, models in self.groups:
            predicted[places] = models.predict(x)
        return predicted

    def facts(self, candidate: int) -> Facts:
        places, models = next(group for group in self.groups if candidate in group[0])
        return models.facts(places.index(candidate))
