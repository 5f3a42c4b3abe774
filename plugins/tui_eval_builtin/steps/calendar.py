"""Calendar features from dates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import Columns, FittedStep, Floats, Ints, Rows, Step, StepTraits, option, saved_as
from tui_eval_builtin.steps.season import Season

_LEVELS: dict[str, Sequence[str]] = {
    "weekday": ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
    "month": ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"),
    "hour": [f"{hour:02}" for hour in range(24)],
}
_THURSDAY = 3
"""The weekday of 1 January 1970."""


@dataclass(frozen=True, kw_only=True)
class Calendar(Step):
    """Adds the weekday, month and hour of each date, as categories.

    A date alone is a count of days, from which few models can learn a weekly or a yearly pattern.
    A part that never varies in training, such as the hour of plain dates, is not added.

    With season=true, a --time column that spans a year or more also gives how far the year has
    gone, and two waves of each year and half-year. It may then be in decimal years, as 2024.25 is.

    French: variables calendaires.
    """

    season: bool = option(False, help="Add the place of the time within its year, and its waves")

    sampling_weights = True

    def traits(self) -> StepTraits:
        return StepTraits(
            codes=None,
            gaps=True,
            weights=True,
            supervised=False,
            coefficients=True,
            standard_errors=True,
        )

    def describe(self) -> str:
        season = ", and the place of the time within its year as waves" if self.season else ""
        return f"The weekday, month and any hour of each date were added as categories{season}."

    def fit(self, rows: Rows) -> FittedStep:
        parts: list[DatePart | Season] = []
        for column in np.flatnonzero(rows.columns.is_date).tolist():
            for unit in _LEVELS:
                values = _values(rows.x[:, column], unit)
                if len(seen := np.unique(values[values >= 0])) > 1:
                    parts.append(DatePart(column, unit, seen))
        for column in np.flatnonzero(rows.columns.is_time & self.season).tolist():
            season = Season(column, is_date=bool(rows.columns.is_date[column]))
            if season.suits(rows.x):
                parts.append(season)
        return DateParts(tuple(parts))


@saved_as("date-part")
@dataclass(frozen=True, eq=False)
class DatePart:
    column: int
    unit: str
    seen: Ints
    """The values that the training part has, which become levels 0, 1 and so on."""

    def codes(self, x: Floats) -> Floats:
        # The extra last entry serves the -1 of a gap.
        numbers = np.full(len(_LEVELS[self.unit]) + 1, np.nan)
        numbers[self.seen] = np.arange(len(self.seen))
        return numbers[_values(x[:, self.column], self.unit)]

    def describe(self, given: Columns) -> Columns:
        levels = [_LEVELS[self.unit][value] for value in self.seen]
        return Columns.category(f"{self.unit} of {given.feature_names[self.column]}", levels)


@saved_as("date-parts")
@dataclass(frozen=True, eq=False)
class DateParts(FittedStep):
    parts: tuple[DatePart | Season, ...]

    def transform(self, x: Floats) -> Floats:
        return np.column_stack([x, *(part.codes(x) for part in self.parts)]) if self.parts else x

    def training_rows(self, rows: Rows) -> Rows:
        columns = rows.columns.plus(*(part.describe(rows.columns) for part in self.parts))
        return replace(rows, x=self.transform(rows.x), columns=columns)


def _values(days: Floats, unit: str) -> Ints:
    """Each date's weekday, month or hour, counted from 0. A gap gives -1."""
    # Days are rounded to seconds first, or 07:00 could be read as 06:59:59.999.
    hours = np.rint(np.nan_to_num(days) * 86_400).astype(np.int64) // 3_600
    if unit == "hour":
        values = hours % 24
    elif unit == "weekday":
        values = (hours // 24 + _THURSDAY) % 7
    else:
        values = hours.astype("datetime64[h]").astype("datetime64[M]").astype(np.int64) % 12
    return np.where(np.isnan(days), -1, values)
