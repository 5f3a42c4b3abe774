"""The place of a time within its year, as columns that the step `calendar` adds."""

from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import Columns, Floats, saved_as

_DAYS_IN_A_YEAR = 365.2425
_PLAUSIBLE_YEARS = (1000, 3000)
_NAMES = (
    "share of the year",
    "yearly sine",
    "yearly cosine",
    "half-yearly sine",
    "half-yearly cosine",
)


@saved_as("calendar-season")
@dataclass(frozen=True, eq=False)
class Season:
    column: int
    is_date: bool
    """Otherwise the column holds decimal years."""

    def suits(self, x: Floats) -> bool:
        """Whether the times vary within a year, and span enough to tell a season from a trend."""
        times = x[~np.isnan(x[:, self.column]), self.column]
        years = 1970 + times / _DAYS_IN_A_YEAR if self.is_date else times
        first, last = _PLAUSIBLE_YEARS
        if not len(years) or years.min() < first or years.max() > last or np.ptp(years) < 1:
            return False
        return bool(np.ptp(self._share(times)) > 1 / 12)

    def codes(self, x: Floats) -> Floats:
        share = self._share(x[:, self.column])
        angles = (2 * np.pi * share, 4 * np.pi * share)
        # Rounded, or a wave that is 0 at every quarter would be standardised into noise.
        waves = (wave(angle).round(9) for angle in angles for wave in (np.sin, np.cos))
        return np.column_stack([share, *waves])

    def describe(self, given: Columns) -> Columns:
        names = [f"{name} of {given.feature_names[self.column]}" for name in _NAMES]
        return replace(
            Columns.numbers(names), has_gaps=np.full(len(names), given.has_gaps[self.column])
        )

    def _share(self, times: Floats) -> Floats:
        """From 0 to 1. A day of the calendar has the same share in every year, leap or not."""
        if not self.is_date:
            return np.asarray(times.round(6) % 1).round(6)
        days = np.floor(np.nan_to_num(times)).astype("datetime64[D]")
        months = days.astype("datetime64[M]")
        share = (months.astype(np.int64) % 12 + (days - months).astype(np.int64) / 31) / 12
        return np.where(np.isnan(times), np.nan, share)
