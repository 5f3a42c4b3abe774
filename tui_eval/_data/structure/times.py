"""Finding the column that holds the time at which each row was recorded."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_eval._core.support.arrays import Floats
from tui_eval._data.structure import names
from tui_eval._data.structure.date_parts import joined_date
from tui_eval._data.structure.names import says
from tui_eval._data.structure.series import find_series
from tui_eval._data.structure.survey import Survey
from tui_eval._data.table import Column

FEWEST_TIMES = 30

_YEARS = (1000, 2200)
_CALENDARS = (_YEARS, (1800e2, 2200e2), (1800e4, 2200e4), (1e8, 5e9), (1e11, 5e12))
"""Numbers that are dates: 2024, 202401, 20240131, and seconds or milliseconds since 1970."""
_IN_ORDER, _STRICTLY_IN_ORDER = 0.95, 0.995
_EVEN_DATES, _EVEN_COUNTS = 0.75, 0.9
_TIMES_OF_A_LOG = 1_000
_LEAST_DRIFT = 0.02
_STRETCHES = 30


@dataclass(frozen=True, eq=False)
class Timeline:
    """A column that may be the time, and the signs that it is."""

    survey: Survey
    time: Column

    @cached_property
    def series(self) -> tuple[Column, ...] | None:
        """The columns that it makes a key with: see `find_series`."""
        return find_series(self.survey, self.time)

    @cached_property
    def is_calendar(self) -> bool:
        """Whether all rows share its clock. Days since entry start afresh for each subject."""
        first, last = self._times[[0, -1]]
        return self.time.kind == "date" or any(a <= first and last <= b for a, b in _CALENDARS)

    @property
    def orders_the_file(self) -> bool:
        return self.order >= _IN_ORDER

    @property
    def is_regular(self) -> bool:
        """Whether it makes a key with series, or is one series in even steps."""
        return bool(self.series) or (self.series == () and self._has_even_steps)

    @cached_property
    def order(self) -> float:
        """How closely the file follows it, forwards or backwards: a rank correlation, up to 1."""
        rows = self.survey.sample[~np.isnan(self.time.values[self.survey.sample])]
        values = self.time.values[np.sort(rows)]
        ranks = np.searchsorted(np.sort(values), values)
        places = np.arange(len(ranks)) - (len(ranks) - 1) / 2
        return abs(float(ranks @ places)) / max(float(np.sort(ranks) @ places), 1)

    @cached_property
    def drift(self) -> float:
        """The share of the target's variance that lies between stretches of time."""
        values = self.time.values[self.survey.sample]
        stretches = min(_STRETCHES, len(values) // 5)
        places = np.searchsorted(np.sort(values), values) * stretches // len(values)
        return self.survey.likeness(np.where(np.isnan(values), np.nan, places))

    @property
    def count(self) -> int:
        """How many distinct times the sample has."""
        return len(self._times)

    @property
    def is_time(self) -> bool:
        name = self.time.name
        if not self.is_calendar:
            return self._is_clock
        if self.orders_the_file:
            return True
        if says(names.MILESTONE, name):
            return False
        if self.is_regular:
            return True
        # A bare "year" in no order is as often that of a car's making as of its sale.
        is_bare_year = self.time.kind != "date" and self._times[-1] <= _YEARS[1]
        return self.drift >= _LEAST_DRIFT and (not is_bare_year or says(names.EVENT, name))

    @property
    def _is_clock(self) -> bool:
        """A duration may sort a table too, but seldom in even steps with as many rows at each."""
        name = self.time.name
        is_long_log = says(names.CLOCK, name) and self.count >= _TIMES_OF_A_LOG
        if (is_long_log or says(names.DATE, name)) and self.orders_the_file:
            return True
        if not (says(names.CLOCK, name) and self._has_even_steps):
            return False
        return self.series is not None or (self.orders_the_file and self._has_even_rows)

    @property
    def _has_even_rows(self) -> bool:
        counts = np.unique_counts(self.time.values[self.survey.sample]).counts
        return bool(counts.mean() >= 5 and counts.std() <= 0.7 * counts.mean())

    @cached_property
    def _has_even_steps(self) -> bool:
        """Months and working days count as even."""
        is_whole_table = len(self.survey.sample) == len(self.survey)
        steps = np.diff(self._times if is_whole_table else self.time.distinct)
        even = np.mean(np.abs(steps / np.median(steps) - 1) < 0.15)
        return bool(even >= (_EVEN_DATES if self.is_calendar else _EVEN_COUNTS))

    @cached_property
    def _times(self) -> Floats:
        values = self.time.values[self.survey.sample]
        return np.unique(values[~np.isnan(values)])


def find_time(survey: Survey, fewest: int = FEWEST_TIMES) -> Timeline | None:
    """The likeliest column, among those with at least `fewest` distinct times."""
    found = [each for each in timelines(survey, fewest) if each.is_time]
    best = max(found, key=_merit, default=None)
    if best is not None and (best.series is not None or best.time.kind == "date"):
        return best
    if (date := joined_date(survey.columns)) is None or not survey.is_filled(date):
        return best
    # A year and a month are as often facts about a row, so they need the strongest signs.
    joined = Timeline(survey, date)
    is_time = joined.count >= fewest and (joined.order >= _STRICTLY_IN_ORDER or joined.is_regular)
    return joined if is_time else best


def timelines(survey: Survey, fewest: int) -> list[Timeline]:
    """Each date, and each number that is named like a time, whatever the signs say of it."""
    named = (
        Timeline(survey, column)
        for column in survey.times
        if not says(names.ORIGIN, column.name) and survey.is_filled(column)
    )
    return [each for each in named if each.count >= max(fewest, 2)]


def _merit(line: Timeline) -> tuple[bool, bool, bool, bool, int]:
    is_date = line.time.kind == "date"
    return line.orders_the_file, line.series is not None, is_date, line.is_calendar, line.count
