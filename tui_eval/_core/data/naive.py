"""The naive forecast: the target as it was some times earlier, in the same series."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tui_eval._core.data.references import History
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.errors import NotApplicable


def naive_name(lag: int | str) -> str:
    return f"naive lag={lag}"


def lagged_targets(files: Sequence[History], lag: int) -> list[Floats]:
    """For each file's rows, with NaN where there is none. A test file continues the data.

    Raises `NotApplicable` where two rows of a series share a time.
    """
    codes = {name: code for code, name in enumerate({n: 0 for f in files for n in f.series_names})}
    series = np.concatenate([np.array([codes[n] for n in f.series_names])[f.series] for f in files])
    y = np.concatenate([file.y for file in files])
    clocks = [file.times for file in files if file.times is not None]
    if 0 < len(clocks) < len(files):
        raise NotApplicable("the test file has no time")
    times = np.concatenate(clocks) if clocks else np.arange(len(y), dtype=np.float64)
    rows = np.flatnonzero(~np.isnan(times))
    rows = rows[np.lexsort((times[rows], series[rows]))]
    series, steps = series[rows], np.unique(times[rows], return_inverse=True)[1]
    if ((np.diff(series) == 0) & (np.diff(steps) == 0)).any():
        raise NotApplicable(f"times repeat{' within a series' if len(codes) > 1 else ''}")
    lag = min(lag, len(y))
    earlier = _earlier(series, np.arange(len(rows)), lag)
    # Where series share their times, a lag counts those times, even across a missing row. Otherwise
    # it counts each series' own rows.
    on_calendar = _earlier(series, steps, lag)
    if clocks and 2 * np.count_nonzero(on_calendar >= 0) >= np.count_nonzero(earlier >= 0):
        earlier = on_calendar
    lagged = np.full(len(y), np.nan)
    lagged[rows] = np.where(earlier >= 0, y[rows[earlier]], np.nan)
    return np.split(lagged, np.cumsum([len(file.y) for file in files])[:-1])


def _earlier(series: Ints, steps: Ints, lag: int) -> Ints:
    """The place of the row of the same series `lag` steps before, or -1. Rows are in that order."""
    keys = series * (len(steps) + lag) + steps
    places = keys.searchsorted(keys - lag)
    return np.where(keys[places] == keys - lag, places, -1)
