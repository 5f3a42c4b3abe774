"""Type inference: whether a column holds numbers, booleans, dates or text."""

import shlex
import unicodedata
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._core.arrays import Bools, Floats, Ints
from tui_eval._core.text import printable
from tui_eval._data.parsing.dates import parse_dates
from tui_eval._data.parsing.numbers import as_number, gap_notes, is_gap_word, parse_numbers
from tui_eval._data.table import Column, Kind, Problem, quoted

_PADDING = " \t\r\n\0\u00a0\u200b\u202f\u3000\ufeff"
_BOOLEANS = pa.array(["false", "true", "faux", "vrai", "falsch", "wahr"])
_TRIAL_VALUES = 1_000
_DATE_NOTES = {"ymd": (), "dmy": ("the day comes first",), "mdy": ("the month comes first",)}


@dataclass(frozen=True)
class CellFormat:
    """How a whole file writes its cells."""

    decimal: str | None = "."
    """None where the file gives no clue, so that 1,234 could be either number."""
    decimal_is_given: bool = False
    missing: tuple[str, ...] = ()

    def without_missing(self, values: Floats) -> Floats:
        """Makes gaps of the user's numeric codes, such as -999, however they are spelled."""
        codes = [code for code in map(as_number, self.missing) if code is not None]
        return np.where(np.isin(values, codes), np.nan, values) if codes else values


@dataclass(frozen=True, eq=False)
class _DistinctCells:
    """A column as its distinct texts, which is all that needs parsing."""

    name: str
    cells: pa.Array
    levels: pa.Array
    codes: Ints
    """Each row's position in `levels`, or -1 for a gap."""
    is_settled: bool = False
    """Its kind is known beforehand, so any other text is a slip."""

    def per_row(self, per_level: Floats) -> Floats:
        return np.append(per_level, np.nan)[self.codes]

    def first(self, among: Bools) -> tuple[int, str]:
        row = int(np.argmax(np.append(among, False)[self.codes]))
        return row, self.levels[self.codes[row]].as_py()

    def strays(self, parsed: Floats) -> Bools:
        return ~np.isfinite(parsed) & ~is_gap_word(self.levels)

    def is_mostly(self, parsed: Floats) -> bool:
        """Whether texts that did not parse are slips, and not what the column is made of."""
        rows = np.bincount(self.codes + 1, minlength=len(parsed) + 1)[1:]
        good, bad = np.isfinite(parsed), self.strays(parsed)
        if self.is_settled or (bad.sum() <= 3 and good.sum() >= 10):
            return True
        if not good.any():
            return len(parsed) <= 1 and not bad.any()
        are_codes = bad.sum() > 20 and rows[bad].sum() > rows[good].sum() / 10
        return bool(rows[good].sum() > rows[bad].sum() and not are_codes)

    def column(self, kind: Kind, parsed: Floats, notes: tuple[str, ...] = ()) -> Column:
        strays, problem = self.strays(parsed), None
        if strays.any():
            problem = not_a(kind, *self.first(strays))
        words = self.levels.filter(is_gap_word(self.levels)).to_pylist()
        return Column(
            name=self.name,
            kind=kind,
            values=self.per_row(np.where(strays, np.nan, parsed)),
            cells=self.cells,
            notes=notes + gap_notes(words),
            problem=problem,
        )


def not_a(kind: Kind, row: int, text: str) -> Problem:
    finite = "finite " if kind == "number" and "inf" in text.lower() else ""
    return Problem(
        row,
        f"{quoted(text)} is not a {finite}{kind}. Correct it, or pass --missing "
        f"{printable(shlex.quote(text[:60]))} to treat it as missing. For the whole column, "
        "--categorical reads it as labels and --drop leaves it out.",
    )


def _distinct(name: str, cells: pa.Array, missing: tuple[str, ...]) -> _DistinctCells:
    encoded = cells.fill_null("").dictionary_encode()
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
    for read in (
        partial(_numbers, cell_format=cell_format),
        _booleans,
        partial(_dates, order=None),
    ):
        if (trial is None or read(trial)) and (column := read(texts)):
            return column
    return _labels(texts)


def numeric_column(
    name: str, cells: pa.Array, missing: tuple[str, ...], date_order: str | None
) -> Column:
    """The cells as numbers or, given the order to assume, as dates, whatever they look like."""
    texts = replace(_distinct(name, cells, missing), is_settled=True)
    column = (
        _dates(texts, date_order) if date_order else _numbers(texts, CellFormat(missing=missing))
    )
    assert column is not None
    return column


def _numbers(texts: _DistinctCells, cell_format: CellFormat) -> Column | None:
    """With the file's decimal mark, unless only the other one makes sense of this column."""
    mark = cell_format.decimal or "."
    (numbers, notes), doubt = parse_numbers(texts.levels, mark), None
    strays = texts.strays(numbers).sum()
    if not cell_format.decimal_is_given and (strays or cell_format.decimal is None):
        other, other_notes = parse_numbers(texts.levels, "," if mark == "." else ".")
        differing = np.isfinite(other) & (other != numbers)
        if texts.strays(other).sum() < strays:
            note = f"the decimal mark is a {'comma' if mark == '.' else 'point'}"
            numbers, notes = other, (note, *other_notes)
        elif cell_format.decimal is None and not strays and differing.any():
            row, text = texts.first(differing)
            advice = "Pass --decimal . or --decimal , to say which mark is the decimal one."
            doubt = Problem(row, f"{quoted(text)} can be read in two ways. {advice}", "decimal")
    if not texts.is_mostly(numbers):
        return None
    column = texts.column("number", numbers, notes)
    values = cell_format.without_missing(column.values)
    return replace(column, values=values, problem=column.problem or doubt)


def _booleans(texts: _DistinctCells) -> Column | None:
    words = pc.index_in(pc.utf8_lower(texts.levels), _BOOLEANS)
    truths = np.asarray(words, dtype=np.float64) % 2
    if np.isnan(truths).all() or texts.strays(truths).any():
        return None
    return texts.column("boolean", truths)


def _dates(texts: _DistinctCells, order: str | None) -> Column | None:
    dates = parse_dates(texts.levels, order)
    if not texts.is_mostly(dates.days):
        return None
    column = texts.column("date", dates.days, _DATE_NOTES[dates.order])
    if dates.doubtful is not None and not column.problem:
        row, text = texts.first(np.arange(len(dates.days)) == dates.doubtful)
        advice = "Write the dates with the year first, as in 2024-01-31."
        complaint = f"{quoted(text)} may have the day or the month first. {advice}"
        return replace(column, notes=(), problem=Problem(row, complaint, None))
    return replace(column, date_order=dates.order)
