"""Laying a table's rows out as series, alone or after those that a model already holds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval._core.data.dataset import Feature
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.saved_names import saved_as
from tui_eval._data.dataset.new_rows import encode_features
from tui_eval._data.parsing.labels import labels_of, match_labels
from tui_eval._data.table import Problem, Table, listed, quoted
from tui_eval._questions.forecast.clock import Clock
from tui_eval._questions.forecast.histories import Histories, spans

_Keys = tuple[tuple[str, ...], ...]
_MOST_CELLS_FOR_A_ROW, _CELLS_ALLOWED_ANYWAY = 20, 100_000


@dataclass(frozen=True, eq=False)
class Reading:
    histories: Histories
    series: Ints
    """Of each row of the table, as are `ticks`."""
    ticks: Ints
    notices: tuple[Notice, ...]

    def rows_at(self, series: Ints, ticks: Ints) -> Ints:
        """The table's row for each of these, or -1."""
        rows = np.full(len(self.histories.values) + 1, -1)
        rows[self.histories.cells(self.series, self.ticks)] = np.arange(len(self.series))
        return np.asarray(rows[self.histories.cells(series, ticks)])


@saved_as("series-layout")
@dataclass(frozen=True, kw_only=True)
class SeriesLayout:
    """How a file holds its series."""

    target: Feature
    time: Feature
    series: tuple[str, ...]
    known: tuple[Feature, ...]
    fixed: tuple[Feature, ...]
    clock: Clock

    def read(self, table: Table, before: Histories | None = None) -> Reading:
        """After earlier histories, the table may lack the target, and its values replace theirs."""
        keys, series = series_of(table, self.series, before.keys if before else ())
        has_target = table.find(self.target.name) is not None
        x, notices = encode_features(table, (self.time, *self.known, *[self.target] * has_target))
        ticks = self._ticks(table, x[:, 0], series, keys)
        values = x[:, -1] if has_target else np.full(len(table), np.nan)
        known = x[:, 1 : x.shape[1] - has_target]
        parts: tuple[Ints, Ints, Floats, Floats] = (series, ticks, values, known)
        if before is not None:
            earlier = (before.series_of_cells, before.ticks_of_cells, before.values, before.known)
            parts = tuple(map(np.concatenate, zip(earlier, parts, strict=True)))  # type: ignore[assignment]
        self._check_size(*parts[:2], len(keys))
        fixed = self._fixed(table, series, len(keys), before)
        # Series differ in size, so a large value is no outlier.
        notices = tuple(notice for notice in notices if notice.code != "outlier")
        return Reading(Histories.of(keys, *parts, fixed), series, ticks, notices)

    def _ticks(self, table: Table, times: Floats, series: Ints, keys: _Keys) -> Ints:
        column, clock = table.column(self.time.name), self.clock

        def refusal(row: int, complaint: str, field: str = "time") -> InputError:
            return table.error(column, Problem(int(row), complaint, field))

        if np.isnan(times).any():
            raise refusal(
                int(np.isnan(times).argmax()), "the time is missing. Fill it in, or remove it."
            )
        ticks, is_on_time = clock.ticks(column.instants if clock.spelling == "utc" else times)
        if not is_on_time.all():
            row = int(is_on_time.argmin())
            raise refusal(
                row,
                f"the times are uneven. Most are {clock.steps(1)} apart, and "
                f"{quoted(table.cells(column)[row].as_py())} falls between two. A forecast needs "
                "even steps: total or average the rows by day, week or month first.",
            )
        order = np.lexsort((ticks, series))
        is_repeat = (np.diff(series[order]) == 0) & (np.diff(ticks[order]) == 0)
        if is_repeat.any():
            first, second = order[is_repeat.argmax() :][:2]
            within = f" in the series {quoted(', '.join(keys[series[first]]))}" * bool(self.series)
            raise refusal(
                second,
                f"{clock.when(ticks[first])} comes twice{within}, first on {table.line_word} "
                f"{table.lines[first]}. Keep one row for each time, or total them. If the rows "
                "belong to different series, name all the columns that say which with --series.",
                "series",
            )
        return ticks

    def _check_size(self, series: Ints, ticks: Ints, count: int) -> None:
        firsts, lasts = spans(series, ticks, count)
        cells = float((lasts - firsts + 1.0).sum())
        if cells > _MOST_CELLS_FOR_A_ROW * len(ticks) + _CELLS_ALLOWED_ANYWAY:
            raise InputError(
                f"In steps of {self.clock.steps(1)}, {quoted(self.time.name)} spans {cells:,.0f} "
                f"times, and only {len(ticks):,} have a row. Check the first and the last time, "
                "or total the rows over a longer step.",
                "time",
            )

    def _fixed(self, table: Table, series: Ints, count: int, before: Histories | None) -> Floats:
        """A new series is described by the columns that the table has."""
        seen = 0 if before is None else len(before)
        present, first = np.unique(series, return_index=True)
        rows = first[present >= seen]
        columns = [np.empty((count - seen, 0))]
        for feature in self.fixed:
            if len(rows) and table.find(feature.name):
                columns.append(encode_features(table, (feature,), rows)[0])
            else:
                columns.append(np.full((len(rows), feature.width), 0 if feature.levels else np.nan))
        return (
            np.hstack(columns) if before is None else np.vstack([before.fixed, np.hstack(columns)])
        )


def series_of(table: Table, names: tuple[str, ...], known: _Keys = ()) -> tuple[_Keys, Ints]:
    """Every series' labels, starting with the `known` ones, and each row's place among them."""
    if absent := [name for name in names if not table.find(name)]:
        message = f"The file lacks {listed(absent)}, which says what series each row is in."
        raise InputError(f"{message} It has {listed(table.names, 20)}.", "data")
    codes, spellings = np.zeros(len(table), np.intp), []
    for place, name in enumerate(names):
        labels = labels_of(table, table.column(name)).with_gap_level()
        levels = tuple(dict.fromkeys(key[place] for key in known))
        matches = zip(labels.names, match_labels(labels.names, levels), strict=True)
        spelled = np.array([levels[at] if at >= 0 else own for own, at in matches], object)
        spellings.append(spelled[labels.codes])
        codes = np.unique_inverse(codes * len(spelled) + labels.codes).inverse_indices
    first = np.unique(codes, return_index=True)[1]
    found = [tuple(own[row] for own in spellings) for row in first]
    places = {key: place for place, key in enumerate(dict.fromkeys([*known, *found]))}
    return tuple(places), np.array([places[key] for key in found], np.intp)[codes]
