"""Backtests of a forecast: fits on what was known at an origin, tested on the horizon after it."""

from dataclasses import dataclass

import numpy as np

from tui_eval._core.splitting.splits import Population, Resampling, Split
from tui_eval._core.support.arrays import Ints

_NEARLY_ALL = 0.8


@dataclass(frozen=True)
class RollingOrigins(Resampling):
    """Origins a horizon apart, or closer in a short history. The last tests the latest times.

    Rows that are no forecast's have the time before them as their origin.
    """

    origins: int = 5
    ordered = True

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        times, origins = _times_and_origins(population)
        horizon, first, last = int((times - origins).max()), int(origins.min()), int(times.max())
        # A forecast's rows may be a sample that is complete only at some origins.
        sizes = np.bincount(origins - first, minlength=last - first)
        choices = [
            chosen[chosen >= times.min()]
            for shift in range(horizon)
            if len(chosen := spaced_origins(first, last - shift, horizon, self.origins))
        ]
        rows = np.array([sizes[chosen - first].sum() for chosen in choices])
        if not rows.any():
            raise ValueError("the rows have too few different times to train on a past")
        chosen = choices[np.argmax(rows >= _NEARLY_ALL * rows.max())]
        return [
            Split(train=np.flatnonzero(times <= origin), test=np.flatnonzero(origins == origin))
            for origin in chosen
            if sizes[origin - first]
        ]


def spaced_origins(first: int, last: int, horizon: int, count: int) -> Ints:
    """Up to `count`, ascending, between the rows' `first` origin and their `last` time.

    They stay a horizon apart while that leaves a sixth of the times to train on. Otherwise they
    close up, within the later part.
    """
    latest, gaps = last - horizon, max(count - 1, 1)
    spacing = horizon
    if latest - gaps * horizon < first + (last - first) // 6:
        spacing = int(np.clip((latest - first - (last - first) // 3) // gaps, 1, horizon))
    origins = latest - spacing * np.arange(count)[::-1]
    return origins[origins > first]


def up_to_the_origin(split: Split, population: Population) -> Split:
    """Without the training rows whose target comes after the origin of any test row."""
    if population.origins is None or population.row_times is None:
        return split
    test = split.held_out(len(population))
    is_known = population.row_times <= population.origins[test].min(initial=np.inf)
    train = np.repeat(np.arange(len(population)), split.counts(len(population)) * is_known)
    return Split(train=train, test=test, repeat=split.repeat)


def _times_and_origins(population: Population) -> tuple[Ints, Ints]:
    if population.origins is None or population.row_times is None:
        return population.places_in_time, population.places_in_time - 1
    return population.row_times.astype(np.int64), population.origins.astype(np.int64)
