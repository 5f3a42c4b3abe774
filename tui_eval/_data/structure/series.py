"""Finding the columns that tell apart the series of a panel."""

from dataclasses import dataclass

import numpy as np

from tui_eval._core.support.arrays import Ints
from tui_eval._data.structure import names
from tui_eval._data.structure.names import says
from tui_eval._data.structure.survey import Survey, holds_labels
from tui_eval._data.table import Column

_SLIPS = 0.02
"""The share of rows that may repeat a time within their series."""
_LEAST_FILL = 0.6
_MOST_COLUMNS = 5
_FEWEST_TIMES = 4


@dataclass(frozen=True, eq=False)
class _Key:
    """Some columns, as each row's series, and how well those lie along the times."""

    columns: tuple[Column, ...]
    series: Ints
    cells: int
    """The distinct pairs of a series and a time."""
    fill: float
    """The share of the times between each series' first and last at which it has a row."""

    @classmethod
    def of(cls, columns: tuple[Column, ...], series: Ints, times: Ints) -> "_Key":
        width = int(times.max()) + 1
        cells = np.sort(series * width + times)
        owners, places = np.divmod(cells[np.diff(cells, prepend=-1) > 0], width)
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        spans = np.maximum.reduceat(places, starts) - places[starts] + 1
        # Series of a row or two are full by chance.
        fill = (len(places) - len(starts)) / max(spans.sum() - len(starts), len(starts))
        return cls(columns, series, len(places), float(fill))


def find_series(survey: Survey, time: Column) -> tuple[Column, ...] | None:
    """The fewest columns within which no time comes twice, and few times are skipped.

    It is empty where the table is one series, and `None` where no columns make such a key.
    """
    rows = _rows_of_some_times(survey, time)
    if len(rows) < 2:
        return None
    _, times = np.unique_inverse(time.values[rows])
    key = _Key.of((), np.zeros(len(rows), np.intp), times)
    if key.cells >= (1 - _SLIPS) * len(rows):
        return ()
    codes = {
        column: np.unique_inverse(np.fmin(column.values[rows], np.inf)).inverse_indices
        for column in survey.columns
        if holds_labels(column)
        and not (column is time or column.problem or says(names.TIME, column.name))
    }
    while key.cells < (1 - _SLIPS) * len(rows):
        longer = (_with(key, column, own, times) for column, own in codes.items())
        better = [each for each in longer if each.fill >= _LEAST_FILL and each.cells > key.cells]
        if not better or len(key.columns) == _MOST_COLUMNS:
            return None
        key = max(better, key=_merit)
    return tuple(column for column in survey.columns if column in key.columns)


def _with(key: _Key, column: Column, codes: Ints, times: Ints) -> _Key:
    _, series = np.unique_inverse(key.series * len(codes) + codes)
    return _Key.of((*key.columns, column), series, times)


def _merit(key: _Key) -> tuple[float, bool]:
    """A measurement parts the rows too, but breaks each series. Of equals, a name beats a code."""
    return key.cells * key.fill**2 / (key.series.max() + 1) ** 0.01, key.columns[-1].kind == "text"


def _rows_of_some_times(survey: Survey, time: Column) -> Ints:
    """Every row, or in a long table every row of some times spread over it."""
    if len(survey.sample) == len(survey):
        return np.flatnonzero(~np.isnan(time.values))
    sampled = np.unique(time.values[survey.sample])
    count = max(_FEWEST_TIMES, len(sampled) * len(survey.sample) // len(survey))
    chosen = sampled[np.linspace(0, len(sampled) - 1, count + 2).astype(np.intp)[1:-1]]
    if len(chosen) > len(survey.sample) // 200:
        middle = sampled[len(sampled) // 2 :][:count]
        return np.flatnonzero((time.values >= middle[0]) & (time.values <= np.nanmax(middle)))
    return np.flatnonzero(np.isin(time.values, chosen))
