"""Type inference: whether a column holds numbers, booleans, dates, times or text."""

import shlex
import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._core.data.dataset import Feature, Notation
from tui_eval._core.support.arrays import Bools, Floats, Ints
from tui_eval._core.support.text import printable
from tui_eval._data.parsing.dates import (
    SHORT_YMD,
    are_days_of_no_year,
    closer_with_year_first,
    parse_dates,
    placeholders,
    split_by_century,
    utc_offsets,
)
from tui_eval._data.parsing.durations import CLOCK_UNITS, parse_durations
from tui_eval._data.parsing.numbers import (
    Numbers,
    gap_notes,
    is_gap_word,
    parse_numbers,
    without_missing,
)
from tui_eval._data.table import CellFormat, Column, Kind, Problem, quoted

_PADDING = " \t\r\n\0\u00a0\u200b\u202f\u3000\ufeff"
_BOOLEANS = pa.array(["false", "true", "faux", "vrai", "falsch", "wahr"])
_TRIAL_VALUES = 1_000
_FEW_LABELS = 20
_DAY_OR_MONTH_FIRST = (
    "may have the day or the month first. Pass --date-order dmy or --date-order mdy."
)
_YEAR_FIRST = "may have the year first. Pass --date-order ymd, or else dmy or mdy."
_SWAPPED = (
    "may have had its day and month swapped by a spreadsheet, as only days up to the 12th are "
    "written so. Import the dates into it again, in their own order."
)
_WHICH_CENTURY = "may be in either century. Write the years with four digits."
PERIODS = "months"
"""The unit of dates that are months or quarters."""


@dataclass(frozen=True, eq=False)
class _DistinctCells:
    """A column as its distinct texts, which is all that needs parsing."""

    name: str
    cells: pa.Array
    levels: pa.Array
    codes: Ints
    """Each row's position in `levels`, or -1 for a gap."""
    trained: Feature | None = None
    """What the column was in training. Text of any other kind is then a slip."""
    trained_unit: str | None = None
    """The unit that its numbers must have, or None for any."""

    def per_row(self, per_level: Floats) -> Floats:
        return np.append(per_level, np.nan)[self.codes]

    def first(self, among: Bools) -> tuple[int, str]:
        row = int(np.argmax(np.append(among, False)[self.codes]))
        return row, self.levels[self.codes[row]].as_py()

    def strays(self, parsed: Floats) -> Bools:
        return ~np.isfinite(parsed) & ~is_gap_word(self.levels)

    def is_mostly(self, parsed: Floats) -> bool:
        """Whether texts that did not parse are slips, and not what the column is made of."""
        good, bad = np.isfinite(parsed), self.strays(parsed)
        if self.trained or (bad.sum() <= 3 and good.sum() >= 10):
            return True
        if not good.any():
            return len(parsed) <= 1 and not bad.any()
        rows = np.bincount(self.codes + 1, minlength=len(parsed) + 1)[1:]
        are_codes = bad.sum() > 20 and rows[bad].sum() > rows[good].sum() / 10
        return bool(rows[good].sum() > rows[bad].sum() and not are_codes)

    def are_labels(self, parsed: Floats) -> bool:
        """Whether these are a few labels, only some of which parse, as in 1:20, 1:40, 1:80."""
        is_few = len(parsed) <= _FEW_LABELS and not self.trained
        return not self.is_mostly(parsed) or (is_few and bool(self.strays(parsed).any()))

    def column(self, kind: Kind, parsed: Floats, notes: tuple[str, ...] = ()) -> Column:
        strays, problem = self.strays(parsed), None
        if strays.any():
            problem = not_a(kind, *self.first(strays), self.trained_unit)
        words = self.levels.filter(is_gap_word(self.levels)).to_pylist()
        return Column(
            name=self.name,
            kind=kind,
            values=self.per_row(np.where(strays, np.nan, parsed)),
            cells=self.cells,
            notes=notes + gap_notes(words),
            problem=problem,
        )


def not_a(kind: Kind, row: int, text: str, trained_unit: str | None = None) -> Problem:
    what: str = "finite number" if kind == "number" and "inf" in text.lower() else kind
    if kind == "number" and trained_unit is not None:
        unit = f"in {quoted(trained_unit)}" if trained_unit else "with no unit"
        what += f" {unit}, as in the training data"
    return Problem(
        row,
        f"{quoted(text)} is not a {what}. Correct it, or pass --missing "
        f"{printable(shlex.quote(text[:60]))} to treat it as missing.",
    )


def other_unit(own: str, expected: str, of: str) -> Problem:
    complaint = f"the unit is {quoted(own)}, and that of {of} is {quoted(expected)}. Convert one."
    return Problem(0, complaint, None)


def _distinct(name: str, cells: pa.Array, missing: tuple[str, ...]) -> _DistinctCells:
    encoded = (cells.fill_null("") if cells.null_count else cells).dictionary_encode()
    texts = pc.utf8_trim(encoded.dictionary, _PADDING)
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        composed = (unicodedata.normalize("NFC", text) for text in texts.to_pylist())
        texts = pa.array(composed, texts.type)
    gaps = pa.array(["", *(text.strip() for text in missing)], texts.type)
    levels = texts.filter(pc.invert(pc.is_in(texts, gaps))).unique().sort()
    codes = np.asarray(pc.index_in(texts, levels).fill_null(-1))[np.asarray(encoded.indices)]
    return _DistinctCells(name, cells, levels, codes)


def text_column(name: str, cells: pa.Array, missing: tuple[str, ...]) -> Column:
    """The cells as labels, whatever they look like."""
    return _labels(_distinct(name, cells, missing))


def _labels(texts: _DistinctCells) -> Column:
    values = texts.per_row(np.arange(len(texts.levels), dtype=np.float64))
    return Column(
        name=texts.name, kind="text", values=values, cells=texts.cells, levels=texts.levels
    )


def typed_column(name: str, cells: pa.Array, cell_format: CellFormat) -> Column:
    texts = _distinct(name, cells, cell_format.missing)
    # A trial on a few values spares parsing a million names as numbers, and again as dates.
    step = len(texts.levels) // _TRIAL_VALUES
    trial = _distinct(name, texts.levels[::step], ()) if step > 1 else None
    for read in (_numbers, _booleans, _dates, _durations):
        if (trial is None or read(trial, cell_format)) and (column := read(texts, cell_format)):
            return column
    return _labels(texts)


def column_as_trained(
    feature: Feature, cells: pa.Array, cell_format: CellFormat, unit: str | None = None
) -> Column:
    """The cells as the numbers, dates or times that a feature was, whatever they look like."""
    texts = _distinct(feature.name, cells, cell_format.missing)
    texts = replace(texts, trained=feature, trained_unit=unit)
    read = _dates if feature.date_order else _durations if unit in CLOCK_UNITS else _numbers
    column = read(texts, cell_format)
    assert column is not None
    return column


def _numbers(texts: _DistinctCells, cell_format: CellFormat) -> Column | None:
    """With the file's decimal mark, unless only the other one makes sense of this column."""
    mark = cell_format.decimal or "."
    numbers, doubt = parse_numbers(texts.levels, mark, texts.trained_unit), None
    strays = texts.strays(numbers.values).sum()
    if cell_format.decimal_from != "option" and (strays or cell_format.decimal is None):
        other = parse_numbers(texts.levels, "," if mark == "." else ".", texts.trained_unit)
        differing = np.isfinite(other.values) & (other.values != numbers.values)
        if texts.strays(other.values).sum() < strays:
            note = f"the decimal mark is a {'comma' if mark == '.' else 'point'}"
            numbers = other._replace(notes=(note, *other.notes))
        elif cell_format.decimal is None and not strays and differing.any():
            doubt = two_readings(*texts.first(differing))
    if not texts.is_mostly(numbers.values):
        return None
    column = _number_column(texts, numbers)
    values = without_missing(column.values, cell_format.missing)
    return replace(column, values=values, problem=column.problem or doubt)


def two_readings(row: int, text: str, why: str = "") -> Problem:
    advice = "Pass --decimal . or --decimal , to say which mark is the decimal one."
    return Problem(row, f"{quoted(text)} can be read in two ways{why}. {advice}", "decimal")


def _number_column(texts: _DistinctCells, numbers: Numbers) -> Column:
    return replace(texts.column("number", numbers.values, numbers.notes), notation=numbers.notation)


def _booleans(texts: _DistinctCells, _: CellFormat) -> Column | None:
    words = pc.index_in(pc.utf8_lower(texts.levels), _BOOLEANS)
    truths = np.asarray(words, dtype=np.float64) % 2
    if np.isnan(truths).all() or texts.strays(truths).any():
        return None
    return texts.column("boolean", truths)


def _dates(texts: _DistinctCells, cell_format: CellFormat) -> Column | None:
    given = SHORT_YMD if cell_format.date_order == "ymd" else cell_format.date_order
    rules, trained = cell_format.rules, texts.trained
    if gaps := placeholders(texts.levels) if rules.irregular_dates else []:
        texts = _distinct(texts.name, texts.cells, (*cell_format.missing, *gaps))
        texts = replace(texts, trained=trained)
    dates = parse_dates(texts.levels, given or (trained.date_order if trained else None), rules)
    if texts.are_labels(dates.days) if dates.are_periods else not texts.is_mostly(dates.days):
        return None
    if dates.are_periods and not texts.trained and are_days_of_no_year(texts.levels, dates.days):
        return None
    column = texts.column("date", dates.days, dates.notes + gap_notes(gaps[:3]))
    doubts = {_DAY_OR_MONTH_FIRST: dates.doubtful, _SWAPPED: dates.swapped}
    if not texts.trained:
        doubts[_WHICH_CENTURY] = split_by_century(texts.levels, dates.days)
        if not given and dates.order != "ymd":
            doubts[_YEAR_FIRST] = closer_with_year_first(texts.levels, dates.days)
    for doubt, doubtful in doubts.items():
        if doubtful.any() and not column.problem:
            row, text = texts.first(doubtful)
            problem = Problem(row, f"{quoted(text)} {doubt}", "date_order")
            return replace(column, notes=(), problem=problem)
    column = replace(
        column, date_order=dates.order, notation=Notation(PERIODS if dates.are_periods else "")
    )
    offsets = utc_offsets(texts.levels) if rules.local_times else None
    return column if offsets is None else _with_offsets(column, texts.per_row(offsets))


def _with_offsets(column: Column, offsets: Floats) -> Column:
    stated = offsets[np.isfinite(column.values)]
    # Summer time moves an offset by an hour, but never that of UTC.
    is_one_zone = len(stated) and np.ptp(stated) <= (1 if stated.all() else 0)
    latest = float(offsets[np.nanargmax(column.values)]) if is_one_zone else None
    return replace(
        column,
        utc_offsets=offsets,
        notation=replace(column.notation, utc_offset=latest),
        notes=(*column.notes, *(["times are local"] if stated.any() else [])),
    )


def _durations(texts: _DistinctCells, _: CellFormat) -> Column | None:
    seconds = parse_durations(texts.levels, texts.trained_unit)
    return None if texts.are_labels(seconds.values) else _number_column(texts, seconds)
