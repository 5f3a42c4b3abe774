"""The columns of a forecast: its time, its series, and those that a model may use."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval._core.study.study import Study
from tui_eval._core.support.arrays import Ints
from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.prediction_columns import source_columns
from tui_eval._data.dataset.target import target_column
from tui_eval._data.structure.series import find_series
from tui_eval._data.structure.survey import Survey
from tui_eval._data.structure.times import find_time, timelines
from tui_eval._data.table import Column, Table, listed, quoted

NOT_KNOWN = "not in --known"
_MOST_FIXED_LEVELS = 30


@dataclass(frozen=True)
class ForecastRoles:
    target: Column
    time: Column
    series: tuple[Column, ...]
    known: tuple[Column, ...]
    predictions: tuple[Column, ...]

    @classmethod
    def of(cls, table: Table, study: Study) -> ForecastRoles:
        """The study names the time. Where it names no series, they are looked for."""
        target = target_column(table, study)
        if target.kind in ("text", "date"):
            message = f"A forecast is of a quantity, and {quoted(target.name)} holds {target.kind}"
            raise InputError(f"{message}{'s' * (target.kind == 'date')}.", "target")
        known = tuple(dict.fromkeys(table.column(name, "known") for name in study.known))
        dropped = {table.column(name, "drop") for name in study.drop}
        if both := [column.name for column in known if column in dropped]:
            message = f"Both --known and --drop name {listed(both)}. Remove it from one."
            raise InputError(message, "drop")
        predictions = tuple(source_columns(table, study.predictions, ()))
        series = tuple(dict.fromkeys(table.column(name, "series") for name in study.series))
        survey = Survey.of(table, target, (*known, *predictions))
        time = table.column(study.time or "", "time")
        if time.kind not in ("date", "number"):
            raise InputError(
                f"Column {quoted(time.name)} holds text, which gives no order in time. Use "
                "numbers, or dates such as 2024-01-31.",
                "time",
            )
        table.checked(time)
        roles = cls(target, time, series or find_series(survey, time) or (), known, predictions)
        roles._refuse_clashes()
        return roles

    def others(
        self, table: Table, study: Study, series: Ints
    ) -> tuple[list[Column], dict[str, str]]:
        """The columns that describe a series, and the reason for leaving out each of the rest."""
        named = [table.column(name, "features") for name in study.features]
        dropped = {table.column(name, "drop") for name in study.drop}
        _, first, own = np.unique(series, return_index=True, return_inverse=True)
        fixed, left_out = [], {}
        for column in table.columns:
            is_part_of_time = column.name in self.time.name.split("+") and column not in named
            if is_part_of_time or column in (self.target, self.time, *self.known):
                continue
            is_fixed = np.array_equal(column.values, column.values[first][own], equal_nan=True)
            if column in named and not is_fixed:
                raise InputError(
                    f"{quoted(column.name)} changes over time, so a forecast can use it only if "
                    "its future values are known. If they are, name it in --known.",
                    "features",
                )
            # Told which series a row is in, a model learns drifts that do not last.
            reason = "series" if column in self.series else _why_not(column, is_fixed, len(first))
            if column in dropped or column in self.predictions:
                reason = "dropped" if column in dropped else "prediction"
            elif named:
                reason = None if column in named else reason or "not among the features"
            if reason is None:
                fixed.append(column)
            elif column not in self.series:
                left_out[column.name] = reason
        return fixed, left_out

    def _refuse_clashes(self) -> None:
        taken = {self.target: "the target"}
        for field, columns, role in (
            ("time", (self.time,), "the time"),
            ("series", self.series, "a series column"),
            ("known", self.known, "known"),
        ):
            for column in columns:
                if column in taken:
                    message = f"{quoted(column.name)} is {taken[column]}. Remove it from --{field}."
                    raise InputError(message, field)
                taken[column] = role


def found_time(table: Table, study: Study) -> str:
    """A forecast has a time, so the only column that could be one needs no further sign."""
    known = [table.column(name, "known") for name in study.known]
    survey = Survey.of(table, target_column(table, study), known)
    if found := find_time(survey, fewest=2):
        return found.time.name
    possible = timelines(survey, fewest=2)
    keyed = [each for each in possible if each.series is not None]
    if len(possible := keyed or possible) == 1:
        return possible[0].time.name
    names = [each.time.name for each in possible] or table.names
    raise InputError(
        "A forecast needs the time of each row, as dates or as numbers. Name that column with "
        f"--time: {'it may be one of' if possible else 'the file has'} {listed(names, 20)}.",
        "time",
    )


def _why_not(column: Column, is_fixed: bool, series: int) -> str | None:
    levels, is_label = len(column.distinct), column.kind == "text"
    if not is_fixed or column.unused or column.problem:
        return column.unused or NOT_KNOWN
    if levels < 2:
        return "constant" if levels else "empty"
    if is_label and levels == series:
        return "names the series"
    return f"too many values ({levels:,})" if is_label and levels > _MOST_FIXED_LEVELS else None
