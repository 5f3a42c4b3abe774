"""What a model is told of a series at an origin, to predict it some steps ahead.

Each row is measured from a smoothed forecast, in units of its series' usual change. So series of
any size and level teach one model, and a model that predicts 0 is already a fair forecast.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from tui_eval._core.support.arrays import Bools, Floats, Ints, chunks
from tui_eval._questions.forecast.clock import Clock
from tui_eval._questions.forecast.histories import Histories
from tui_eval._questions.forecast.smoothing import (
    Decomposition,
    local_effects,
    mean,
    median,
    seasons_in_a_window,
    smoothed,
)

_Named: TypeAlias = Iterator[tuple[str, Floats]]

LAST, SEASONAL, SMOOTHED = "last-value", "last-season", "smoothed"
"""The features that are forecasts in themselves."""
_KEEPS = (0.001, 0.5, 0.75, 0.9, 0.97)
"""Of the smoothed levels, from the last value alone to the slowest."""
_TREND_KEEPS = (0.01, 0.6, 0.95)
_TREND_DAMPING = 0.7
_SPARSE = (0.3, 0.6)
"""The shares of zeros between which a series comes to be forecast by its slow level alone."""
_LONG_SEASONS = 8
_MOST_POINTS_OF_A_SEASON = 24
_MOST_KNOWN_EFFECTS = 24
"""Further known columns reach the model only as they are."""
_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class StepsAhead:
    """The rows to describe."""

    series: Ints
    origins: Ints
    """The last tick that each may see."""
    steps: Ints

    def __len__(self) -> int:
        return len(self.series)

    @property
    def ticks(self) -> Ints:
        return self.origins + self.steps

    def take(self, rows: Ints | Bools | slice) -> StepsAhead:
        return StepsAhead(self.series[rows], self.origins[rows], self.steps[rows])


@dataclass(frozen=True, eq=False)
class Described:
    names: list[str]
    x: Floats
    offsets: Floats
    scales: Floats


@dataclass(frozen=True, eq=False)
class Describer:
    histories: Histories
    clock: Clock
    known_names: Sequence[str]
    known_centres: Floats
    """About which each known column is squared, or NaN for one of two values."""

    @cached_property
    def usual_changes(self) -> tuple[Floats, Floats]:
        return self.histories.usual_changes(self.clock.season)

    @cached_property
    def last_values(self) -> Floats:
        return self.histories.last_values()

    def describe(self, targets: StepsAhead) -> Described:
        """Each series needs a value at or before its origin."""
        width = seasons_in_a_window(self.clock.season) * self.clock.season
        parts = []
        for part in chunks(len(targets), width * (1 + len(self.known_names)), _CELLS_AT_ONCE):
            with np.errstate(all="ignore"):
                parts.append(_Rows(self, targets.take(part), width).described())
        arrays = ([part.x, part.offsets, part.scales] for part in parts)
        return Described(parts[0].names, *map(np.concatenate, zip(*arrays, strict=True)))


class _Rows:
    """Rows of one series and origin share a window, and `of` gives each row's."""

    def __init__(self, describer: Describer, targets: StepsAhead, width: int) -> None:
        self.describer, self.targets, self.steps = describer, targets, targets.steps
        self.season = season = describer.clock.season
        histories = describer.histories
        cells, self.of = np.unique(
            histories.cells(targets.series, targets.origins), return_inverse=True
        )
        series = histories.series_of_cells[cells, np.newaxis]
        ticks = histories.ticks_of_cells[cells, np.newaxis] - np.arange(width)
        self.values, self.last = histories.at(series, ticks), describer.last_values[cells]

        self.usual = describer.usual_changes[0][cells]
        changes = np.abs(self.values[:, :-season] - self.values[:, season:]) / self.usual[:, None]
        lately = np.nan_to_num(mean(changes, 0.5 ** (4 * np.arange(width - season) / width)), nan=1)
        zeros = np.nan_to_num(mean(np.where(np.isnan(self.values), np.nan, self.values == 0)))
        self.sparseness = np.interp(zeros, _SPARSE, (0, 1))
        lately = np.maximum(lately, 0.04) ** ((1 - self.sparseness) / 2)
        self.unit = np.where(self.usual > 0, self.usual * lately, 1.0)
        level = mean(self.values[:, :season])
        self.level = np.where(np.isnan(level), self.last, level)
        windows = (self.values - self.level[:, np.newaxis]) / self.unit[:, np.newaxis]

        self.known = histories.known_at(series, ticks)[..., :_MOST_KNOWN_EFFECTS]
        self.known_ahead = histories.known_at(targets.series, targets.ticks)[
            :, :_MOST_KNOWN_EFFECTS
        ]
        self.effects = np.zeros((len(targets), 0))
        if self.known.shape[2]:
            usual = mean(self.known, axis=1)
            effects = local_effects(windows, self.known, season)
            past = np.nan_to_num(self.known - usual[:, np.newaxis])
            windows = windows - np.vecdot(past, effects[:, np.newaxis])
            self.effects = np.nan_to_num(self.known_ahead - usual[self.of]) * effects[self.of]

        is_positive = np.fmin.reduce(self.values, axis=1) > 0
        self.zero = np.where(is_positive, -self.level / self.unit, np.nan)
        self.parts = Decomposition.of(windows, season, self.zero)
        self.levels = [smoothed(self.parts.adjusted, keep) for keep in _KEEPS]
        self.slopes = [smoothed(self.parts.slopes, keep) for keep in _TREND_KEEPS]
        self.now = (self.levels[1] + self.levels[2]) / 2
        self.swing = self.parts.at(self.parts.profile, self.of, self.steps)
        trend = _TREND_DAMPING * self.slopes[-1][self.of] * (self.steps + 1)
        quick = self.now[self.of] + trend + self.swing
        # Among many zeros, the last few values are mostly chance.
        self.slowing = self.sparseness[self.of] * (smoothed(windows, _KEEPS[-1])[self.of] - quick)
        self.forecast = quick + self.slowing + self.effects.sum(axis=1)

    def described(self) -> Described:
        features = dict(
            (*self._naive(), *self._level(), *self._season(), *self._long_season(), *self._known())
        )
        offsets = self.level[self.of] + self.forecast * self.unit[self.of]
        # A series that has never changed is forecast as it is, whatever the model says.
        scales = np.where(self.usual > 0, self.unit, 0.0)[self.of]
        x = np.nan_to_num(np.column_stack(list(features.values())), posinf=0, neginf=0)
        return Described(list(features), x, offsets, scales)

    def _naive(self) -> _Named:
        def measured(values: Floats) -> Floats:
            return np.asarray((values - self.level[self.of]) / self.unit[self.of] - self.forecast)

        yield "steps-ahead", self.steps.astype(np.float64)
        yield SMOOTHED, np.zeros(len(self.of))
        yield LAST, measured(self.last[self.of])
        if self.season > 1:
            phases = -self.steps % self.season
            yield SEASONAL, measured(self.values[self.of, phases])
            yield "season-before", measured(self.values[self.of, phases + self.season])

    def _level(self) -> _Named:
        adjusted, of, steps = self.parts.adjusted, self.of, self.steps
        levels = {
            **{f"level-{place}": level for place, level in enumerate(self.levels, 1)},
            **{f"lag-{lag}": adjusted[:, lag - 1] for lag in (2, 3)},
            "median-short": median(adjusted[:, : max(self.season, 5)]),
            "median-long": median(adjusted[:, : max(3 * self.season, 9)]),
        }
        yield from ((name, (level - self.now)[of]) for name, level in levels.items())
        # What a recent move means for the near steps and for the far ones.
        for place, (fast, slow) in enumerate(pairwise(self.levels), 1):
            yield f"move-{place}-near", (fast - slow)[of] * 0.8 ** (steps - 1)
            yield f"move-{place}-far", (fast - slow)[of] * steps
        for place, slope in enumerate(self.slopes, 1):
            yield f"slope-{place}", slope[of]
            yield f"trend-{place}", slope[of] * steps
        yield "volatility", np.log(smoothed(np.abs(np.diff(adjusted)), 0.8) + 0.05)[of]
        yield "slowing", self.slowing
        yield "size", np.arcsinh(self.level / self.unit)[of]

    def _season(self) -> _Named:
        if self.season == 1:
            return
        parts, of, steps = self.parts, self.of, self.steps
        yield "season", self.swing
        for name, profile in parts.profiles.items():
            yield f"season-{name}", parts.at(profile, of, steps) - self.swing
        beside = sum(parts.at(parts.profile, of, steps + side) for side in (-1, 1)) / 2
        yield "season-beside", beside - self.swing
        yield "season-at-origin", parts.profile[of, 0]
        risen = np.clip(self.levels[2] / -self.zero, -0.5, 0.5)[of]
        rising = np.clip(self.slopes[1] / -self.zero, -0.05, 0.05)[of] * steps
        yield "season-growth", self.swing * (risen + rising)
        yield "place-in-season", (self.targets.ticks % self.season).astype(np.float64)

    def _long_season(self) -> _Named:
        """What happened about the same time in earlier years, or in earlier weeks of hours."""
        length, season = self.describer.clock.long_season, self.season
        if not length:
            return
        origins, ticks, unit = self.targets.origins, self.targets.ticks, self.unit[self.of]
        back = np.arange(1, _LONG_SEASONS + 1) * length
        # Some holidays keep their day of the week, and others their date.
        in_phase, to_the_date = (
            np.rint(back / season).astype(int) * season,
            np.rint(back).astype(int),
        )

        def earlier(ends: Ints, lags: Ints, shifts: Ints) -> Floats:
            """Rows × long seasons × shifts."""
            series, until = self.targets.series[:, None, None], origins[:, None, None]
            at = ends[:, None, None] - lags[:, None] + shifts
            return self.describer.histories.at(series, at, until) / unit[:, None, None]

        def unusual(lags: Ints) -> Floats:
            values = earlier(ticks, lags, season * np.array([0, -2, -1, 1, 2]))
            return np.asarray(values[..., 0] - median(values[..., 1:]))

        yield "unusual-day-median", median(found := unusual(in_phase))
        yield "unusual-day-recent", smoothed(found, 0.6)
        if length % season:
            yield "unusual-date-median", (usual := median(found := unusual(to_the_date)))
            yield "unusual-date-recent", smoothed(found, 0.6)
            yield "unusual-date-lowest", np.fmin.reduce(found, axis=1)
            yield "unusual-date-by-season", usual * np.tanh(self.swing)
            for name, wave in (("sine", np.sin), ("cosine", np.cos)):
                yield f"year-{name}", wave(2 * np.pi * ticks / length)
        points = np.arange(0, season, -(-season // _MOST_POINTS_OF_A_SEASON))
        then = mean(earlier(ticks, in_phase, points - season // 2))
        before = [mean(earlier(origins, in_phase, -points - k * season)) for k in range(4)]
        yield "long-season-change", smoothed(then - before[0], 0.8)
        yield "long-season-slow-change", smoothed(then - np.mean(before, axis=0), 0.8)
        yield "long-season-level", smoothed(then - (self.level[self.of] / unit)[:, None], 0.6)
        yield "place-in-long-season", np.mod(ticks, length, dtype=np.float64)

    def _known(self) -> _Named:
        names, centres = self.describer.known_names, self.describer.known_centres
        for place, name in enumerate(names[:_MOST_KNOWN_EFFECTS]):
            past, ahead = self.known[..., place], self.known_ahead[:, place]
            yield f"{name} (own effect)", self.effects[:, place]
            yield from self._surprises(name, past, ahead)
            if not np.isnan(centre := centres[place]):
                yield from self._surprises(f"{name}²", (past - centre) ** 2, (ahead - centre) ** 2)

    def _surprises(self, name: str, past: Floats, ahead: Floats) -> _Named:
        """A known value less what its own level and season foretell, which the series' do too."""
        parts = Decomposition.of(past, self.season, np.full(len(past), np.nan))
        adjusted = ahead - parts.at(parts.profile, self.of, self.steps)
        for pace, keep in (("recent", 0.63), ("usual", 0.9)):
            surprise = adjusted - smoothed(parts.adjusted, keep)[self.of]
            yield f"{name} (less {pace})", surprise * (self.usual / self.unit)[self.of]
