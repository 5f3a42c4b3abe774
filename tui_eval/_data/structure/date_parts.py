"""Dates that a table spreads over columns, which a name such as "year+month" joins."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from tui_eval._core.support.arrays import Floats
from tui_eval._data.structure.names import ORIGIN, says, words
from tui_eval._data.table import Column, Table

_PARTS = {
    "year": re.compile(r"(.* )?(year|yr|année|annee|jahr)( .*)?"),
    "month": re.compile(r"(.* )?(month|mo|mon|mois|monat)( .*)?"),
    "quarter": re.compile(r"(.* )?(quarter|qtr|trimestre)( .*)?"),
    "week": re.compile(r"(.* )?(week|wk|semaine)( (no|nr|num|number|of year))?"),
    "day": re.compile(r"(.* )?(day|jour|tag)( of month)?"),
}
_RANGES = {
    "year": (1600, 2200),
    "month": (1, 12),
    "quarter": (1, 4),
    "week": (0, 53),
    "day": (1, 31),
}
_SHORT_YEARS = (0, 99)
_DATES = (
    ("year", "month", "day"),
    ("year", "week"),
    ("year", "month"),
    ("year", "quarter"),
    ("month", "day"),
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LEAP_YEAR, _FIRST_SHORT_YEAR = 2000, 30


def joined_date(columns: Sequence[Column]) -> Column | None:
    """The finest date that some of these columns make together."""
    parts = _parts(column for column in columns if not says(ORIGIN, column.name))
    date = next((date for date in _DATES if set(date) <= set(parts)), None)
    return date and _joined({part: parts[part] for part in date})


def with_joined_dates(table: Table, names: Iterable[str | None]) -> Table:
    """The table, with a column for each of these names that joins some of its own."""
    for name in names:
        if name and "+" in name and not table.find(name):
            columns = [table.find(piece) for piece in name.split("+")]
            parts = _parts(filter(None, columns))
            if len(parts) == len(columns) and any(set(parts) == set(date) for date in _DATES):
                table = replace(table, columns=(*table.columns, replace(_joined(parts), name=name)))
    return table


def _parts(columns: Iterable[Column]) -> dict[str, tuple[str, Floats]]:
    """The name and the numbers of the first column that can be each part of a date."""
    parts: dict[str, tuple[str, Floats]] = {}
    for column in columns:
        name = words(column.name)
        part = next((p for p in reversed(_PARTS) if _PARTS[p].fullmatch(name)), None)
        if part and part not in parts and (numbers := _numbers(column, part)) is not None:
            parts[part] = column.name, numbers
    return parts


def _numbers(column: Column, part: str) -> Floats | None:
    values = column.values
    if column.levels is not None:
        texts = [text.lower() for text in column.levels[:100].to_pylist()]
        known = [_from_text(text, part) for text in texts]
        if len(texts) < len(column.levels):
            return None
        values = np.array([*known, np.nan])[np.nan_to_num(values, nan=-1).astype(np.intp)]
    elif column.kind != "number" or column.problem or not column.is_whole:
        return None
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    if part == "year" and _SHORT_YEARS[0] <= lowest and highest <= _SHORT_YEARS[1]:
        # They start after their widest gap, so that 00 can follow 99.
        years = np.unique(values[~np.isnan(values)])
        first = years[np.diff(years, prepend=highest - 100).argmax()]
        century = 1900 if highest >= _FIRST_SHORT_YEAR else 2000
        return values + np.where(values < first, century + 100, century)
    return values if _RANGES[part][0] <= lowest and highest <= _RANGES[part][1] else None


def _from_text(text: str, part: str) -> float:
    if part == "month" and text[:3] in _MONTHS:
        return _MONTHS.index(text[:3]) + 1
    digits = text.removeprefix("q") if part == "quarter" else text
    return float(digits) if digits.isdecimal() else np.nan


def _joined(parts: dict[str, tuple[str, Floats]]) -> Column:
    def since_first(part: str, first: int = 1) -> Floats | int:
        return parts[part][1] - first if part in parts else 0

    years = since_first("year", _LEAP_YEAR) + _LEAP_YEAR - 1970
    months = np.asarray(12 * years + since_first("month") + 3 * since_first("quarter"))
    firsts = np.nan_to_num(months).astype(np.int64).astype("datetime64[M]").astype("datetime64[D]")
    days = firsts.astype(np.float64) + 0 * months + since_first("day")
    if "week" in parts:
        # The Monday of the ISO week, so that weeks stay seven days apart across the new year.
        days = days + 3 - (days + 6) % 7 + 7 * since_first("week")
    cells = pa.array(np.nan_to_num(days).astype("datetime64[D]"), mask=np.isnan(days))
    name = "+".join(name for name, _ in parts.values())
    return Column(name=name, kind="date", values=days, cells=cells, date_order="ymd")
