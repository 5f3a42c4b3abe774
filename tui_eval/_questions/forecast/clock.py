"""The even steps in which a series is observed. Each step is a tick, counted from the first."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tui_eval._core.support.arrays import Bools, Floats, Ints
from tui_eval._core.support.saved_names import saved_as
from tui_eval._core.support.text import counted

Spelling: TypeAlias = Literal["date", "utc", "number", "yyyymm", "yyyymmdd"]

MINUTE, HOUR, DAY, WEEK = 60, 3_600, 86_400, 604_800
LAST_DAY = 31
_YEAR = 365.25
_SLACK = 0.25
"""The share of a step by which a time may be early or late."""
_SECONDS = {"week": WEEK, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}
_MONTHS = {"year": 12, "quarter": 3, "month": 1}


@saved_as("clock")
@dataclass(frozen=True, kw_only=True)
class Clock:
    """Times come and go as a table holds them: as days since 1970, or as plain numbers."""

    unit: Literal["months", "seconds", "number"]
    start: float
    """In that unit, as is `step`. Months and seconds count from 1970."""
    step: float
    spelling: Spelling
    noun: str = "step"
    """What a step of a plain number is called."""
    season: int = 1
    """The ticks in which the series goes through its cycle."""
    long_season: float = 0
    """The same for a second cycle: the year of daily data, or the week of hourly data."""
    day_of_month: int = 1
    cycle: int = 1
    open_steps: tuple[int, ...] = (0,)
    """The steps of each `cycle` that have a tick. A shop that shuts on Sundays has six of seven."""

    def ticks(self, times: Floats) -> tuple[Ints, Bools]:
        """The nearest tick to each time, and whether it is near enough to count."""
        steps = (measured(times, self.unit, self.spelling) - self.start) / self.step
        nearest = np.rint(steps).clip(-(2**52), 2**52).astype(np.int64)
        cycles, within = np.divmod(nearest, self.cycle)
        ticks = cycles * len(self.open_steps) + np.searchsorted(self.open_steps, within)
        return ticks, (np.abs(steps - nearest) <= _SLACK) & np.isin(within, self.open_steps)

    def spell(self, ticks: Ints) -> NDArray[Any]:
        """Dates as ISO text, and numbers as numbers."""
        distinct, places = np.unique(ticks, return_inverse=True)
        cycles, within = np.divmod(distinct, len(self.open_steps))
        at = self.start + self.step * (cycles * self.cycle + np.array(self.open_steps)[within])
        if self.spelling == "number":
            is_whole = self.start % 1 == 0 and self.step % 1 == 0
            return np.asarray(at.astype(np.int64) if is_whole else at.round(9))[places]
        texts = np.datetime_as_string(self._moments(at))
        if self.spelling in ("yyyymm", "yyyymmdd"):
            digits = [int(text.replace("-", "")[: len(self.spelling)]) for text in texts]
            return np.array(digits, np.int64)[places]
        ending = "+00:00" if self.spelling == "utc" else ""
        return np.array([text.replace("T", " ") + ending for text in texts], object)[places]

    def when(self, tick: int) -> str:
        return str(self.spell(np.array([tick]))[0])

    def steps(self, count: int) -> str:
        """For example "12 months" or "3 steps of 15 minutes"."""
        if self.unit == "number":
            return counted(count, self.noun)
        nouns = _MONTHS if self.unit == "months" else _SECONDS
        noun = next((noun for noun, size in nouns.items() if self.step % size == 0), "second")
        if (each := self.step / nouns[noun]) != 1:
            return f"{counted(count, 'step')} of {each:g} {noun}s"
        return counted(count, noun if self.cycle == 1 else f"working {noun}")

    def with_seasons(self) -> Clock:
        """With the cycles that dates in these steps have."""
        if self.unit == "months":
            return replace(self, season=_whole(12 / self.step))
        share_open = len(self.open_steps) / self.cycle
        if self.step > DAY:
            return replace(self, season=max(round(_YEAR * DAY / self.step), 1))
        if self.step == DAY:
            return replace(self, season=round(7 * share_open), long_season=_YEAR * share_open)
        if self.step < 5 * MINUTE:
            cycle = HOUR if self.step >= MINUTE else MINUTE
            return replace(self, season=_whole(min(cycle / self.step, 1000)))
        each_day = _whole(DAY / self.step)
        season = len({step % each_day for step in self.open_steps}) if self.cycle > 1 else each_day
        return replace(self, season=season, long_season=round(WEEK / self.step * share_open))

    def _moments(self, at: Floats) -> NDArray[np.datetime64]:
        if self.unit == "months":
            months = at.astype(np.int64).astype("M8[M]")
            last = (months + 1).astype("M8[D]") - 1
            return np.asarray(np.minimum(months.astype("M8[D]") + (self.day_of_month - 1), last))
        moments = np.rint(at * 1000).astype(np.int64).astype("M8[ms]")
        if self.spelling != "utc" and self.start % DAY == 0 and self.step % DAY == 0:
            return moments.astype("M8[D]")
        return moments.astype("M8[s]") if self.step % 1 == 0 else moments


def measured(times: Floats, unit: str, spelling: Spelling) -> Floats:
    """The times in a clock's unit."""
    if unit == "number":
        return times
    days = as_days(times, spelling)
    if unit == "seconds":
        return np.round(days * DAY, 3)
    return dates_of(days).astype("M8[M]").astype(np.float64)


def as_days(times: Floats, spelling: Spelling) -> Floats:
    if spelling not in ("yyyymm", "yyyymmdd"):
        return times
    month, day = np.divmod(times, 100) if spelling == "yyyymmdd" else (times, 1)
    months = ((month // 100 - 1970) * 12 + month % 100 - 1).astype(np.int64).astype("M8[M]")
    return np.asarray(months.astype("M8[D]").astype(np.float64) + day - 1)


def dates_of(days: Floats) -> NDArray[np.datetime64]:
    return np.floor(days).astype(np.int64).astype("M8[D]")


def _whole(ticks: float) -> int:
    """A cycle that is no whole number of ticks is taken as none."""
    return round(ticks) if ticks >= 1 and abs(ticks - round(ticks)) < 1e-6 else 1
