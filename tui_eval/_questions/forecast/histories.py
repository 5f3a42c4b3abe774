"""Every series' values, tick by tick."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.saved_names import saved_as


@saved_as("histories")
@dataclass(frozen=True, eq=False, kw_only=True)
class Histories:
    """The series lie end to end, each with a cell for every tick from its first row to its last.

    Arguments `series` and `ticks` broadcast against each other.
    """

    keys: tuple[tuple[str, ...], ...]
    """Each series' labels in the series columns."""
    firsts: Ints
    """The tick of each series' first cell."""
    bounds: Ints
    """Where each series starts among the cells, and where the last one ends."""
    values: Floats
    """The target in each cell, or NaN."""
    known: Floats
    """Cells × the known columns, encoded."""
    fixed: Floats
    """Series × the columns that never change within one, encoded."""

    @classmethod
    def of(
        cls,
        keys: tuple[tuple[str, ...], ...],
        series: Ints,
        ticks: Ints,
        values: Floats,
        known: Floats,
        fixed: Floats,
    ) -> Histories:
        """From rows in any order. Of two for one cell, the later wins wherever it has a value."""
        firsts, lasts = spans(series, ticks, len(keys))
        bounds = np.r_[0, np.cumsum(lasts - firsts + 1)]
        cells = bounds[series] + ticks - firsts[series]
        laid_out = np.full((bounds[-1], 1 + known.shape[1]), np.nan)
        for target, column in zip(laid_out.T, (values, *known.T), strict=True):
            is_given = ~np.isnan(column)
            target[cells[is_given]] = column[is_given]
        return cls(
            keys=keys,
            firsts=firsts,
            bounds=bounds,
            values=laid_out[:, 0].copy(),
            known=laid_out[:, 1:].copy(),
            fixed=fixed,
        )

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def names(self) -> list[str]:
        return [", ".join(key) for key in self.keys]

    @cached_property
    def series_of_cells(self) -> Ints:
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    @cached_property
    def ticks_of_cells(self) -> Ints:
        return np.arange(len(self.values)) + (self.firsts - self.bounds[:-1])[self.series_of_cells]

    @cached_property
    def observed(self) -> tuple[Ints, Ints]:
        """Each series' first and last tick with a value. With none, the first is the greater."""
        has_value = ~np.isnan(self.values)
        return spans(self.series_of_cells[has_value], self.ticks_of_cells[has_value], len(self))

    def cells(self, series: Ints, ticks: Ints) -> Ints:
        """-1 outside a series."""
        cells = ticks + (self.bounds[:-1] - self.firsts)[series]
        return np.where(
            (cells >= self.bounds[series]) & (cells < self.bounds[series + 1]), cells, -1
        )

    def at(self, series: Ints, ticks: Ints, until: Ints | None = None) -> Floats:
        """The target, or NaN where there is none or where the tick is after `until`."""
        cells = self.cells(series, ticks)
        is_seen = cells >= 0 if until is None else (cells >= 0) & (ticks <= until)
        return np.where(is_seen, self.values[cells], np.nan)

    def known_at(self, series: Ints, ticks: Ints) -> Floats:
        """With a last axis over the columns."""
        cells = self.cells(series, ticks)
        return np.where(cells[..., np.newaxis] >= 0, self.known[cells], np.nan)

    def last_values(self) -> Floats:
        """For each cell, the latest value of its series up to it."""
        latest = np.where(np.isnan(self.values), -1, np.arange(len(self.values)))
        latest = np.maximum.accumulate(latest)
        return np.where(latest >= self.bounds[self.series_of_cells], self.values[latest], np.nan)

    def usual_changes(self, season: int) -> tuple[Floats, Floats]:
        """For each cell, its series' mean absolute and root mean square change up to it.

        The change is over one season. Where that is 0 or unknown it is from one value to the
        next, and where that is too, it is 0.
        """
        last = self.last_values()
        usual = np.zeros((2, len(self.values)))
        for start, stop in pairwise(self.bounds.tolist()):
            values, own = self.values[start:stop], usual[:, start:stop]
            _put_means(own[:, 1:], values[1:], last[start : stop - 1])
            _put_means(own[:, season:], values[season:], values[:-season])
        return usual[0], usual[1]


def spans(series: Ints, ticks: Ints, count: int) -> tuple[Ints, Ints]:
    """The first and the last tick of each of `count` series."""
    firsts, lasts = np.full(count, 2**60), np.full(count, -(2**60))
    np.minimum.at(firsts, series, ticks)
    np.maximum.at(lasts, series, ticks)
    return firsts, lasts


def _put_means(into: Floats, later: Floats, earlier: Floats) -> None:
    """Overwrites both kinds of mean change so far, from where there has been any."""
    changes = np.abs(later - earlier)
    counts = np.maximum(np.cumsum(~np.isnan(changes)), 1)
    # A cycle that repeats exactly still differs in its last digits.
    changes = np.where(changes > 1e-12 * np.abs(later), changes, 0.0)
    means = np.array([changes.cumsum() / counts, np.hypot.accumulate(changes) / np.sqrt(counts)])
    np.copyto(into, means, where=means > 0)
