"""Parsing numbers, with their marks, signs and units, and the words for a missing value."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tui_eval._core.data.dataset import Notation
from tui_eval._core.support.arrays import Bools, Floats, Ints
from tui_eval._data.table import loose, quoted

GAP_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "none", "missing", "\\n", "?", "."}
    | {"-", "--", "–", "—", "#n/a", "#na", "#div/0!", "#value!", "#num!", "#ref!", "#null!"}
)
"""In lower case. They mark a gap among numbers or dates, but are ordinary values among text."""

_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF)"
_SAME_CURRENCY = (("$", "US$", "USD"), ("€", "EUR"), ("£", "GBP"))
_WORD_UNIT = r"[\p{L}°][\p{L}°/.²³]*"
_MEASUREMENT_VALUES = 20
_TO_FLOATS = pc.CastOptions(pa.float64())
_GAP_WORD_SET = pc.SetLookupOptions(pa.array(GAP_WORDS, pa.large_string()))


class Numbers(NamedTuple):
    values: Floats
    """NaN where the text is not a number."""
    notation: Notation
    notes: tuple[str, ...]


def _pattern(decimal: str) -> str:
    group = "[, '’]" if decimal == "." else "[. '’]"
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|\d+"
    digits = rf"(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return (
        rf"^(?P<before>[-+(]? ?(?:{_CURRENCY} ?[-+(]?)?)(?P<digits>{digits})"
        rf" ?(?P<unit>%|{_CURRENCY}|{_WORD_UNIT})?(?P<after>[-)]?)$"
    )


_PATTERNS = {decimal: _pattern(decimal) for decimal in ".,"}


def flags(array: pa.Array) -> Bools:
    return np.asarray(array.fill_null(False), dtype=bool)


def is_gap_word(texts: pa.Array) -> Bools:
    return flags(pc.is_in(pc.utf8_lower(texts), options=_GAP_WORD_SET))


def gap_notes(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{quoted(word)} is missing" for word in sorted(words) if word)


def _plain_characters(texts: pa.Array) -> pa.Array:
    """Full-width digits, no-break spaces and typographic minus signs as their ASCII forms."""
    if pc.all(pc.string_is_ascii(texts)).as_py():
        return texts
    return pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), "[−–]", "-")


def looks_numeric(texts: pa.Array, decimal: str) -> Bools:
    return flags(pc.match_substring_regex(_plain_characters(texts), _PATTERNS[decimal]))


def plain_numbers(cells: pa.Array, decimal: str | None) -> tuple[Floats, list[str]] | None:
    """The quick way, for cells that are all bare numbers or gaps. Also gives the gaps' words."""
    offsets, text = _bytes_of(cells)
    if decimal != "." and (text == ord(".")).any():
        return None
    if decimal == ",":
        text = np.where(text == ord(","), ord("."), text)
    # No word for a gap ends in a digit, so few cells need to be looked at as text.
    is_figure = (offsets[1:] > offsets[:-1]) & (text[offsets[1:] - 1] - ord("0") < 10)
    words = []
    if len(others := np.flatnonzero(~is_figure)):
        texts = pc.ascii_trim_whitespace(cells.take(others)).dictionary_encode()
        are_gaps = is_gap_word(texts.dictionary)
        is_figure[others] = ~are_gaps[np.asarray(texts.indices)]
        words = texts.dictionary.filter(are_gaps).to_pylist()
        if not is_figure.any() and sum(map(bool, words)) > 1:
            return None  # With no number among them, "none" and "missing" may be labels.
    buffers = map(pa.py_buffer, (np.packbits(is_figure, bitorder="little"), offsets, text))
    figures = pa.Array.from_buffers(cells.type, len(cells), list(buffers))
    if text.min() <= ord(" "):
        figures = pc.ascii_trim_whitespace(figures)
    try:
        values = pc.call_function("cast", [figures], _TO_FLOATS).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return None if np.isinf(values).any() else (values, words)


def _bytes_of(cells: pa.LargeStringArray) -> tuple[Ints, NDArray[np.uint8]]:
    """Where each cell starts and the last one ends, and their text: at least one byte."""
    _, offset_buffer, text_buffer = cells.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(cells) + 1, 8 * cells.offset)
    return offsets, np.frombuffer(text_buffer[: offsets[-1]] or b"0", np.uint8)


def parse_numbers(texts: pa.Array, decimal: str, trained_unit: str | None = None) -> Numbers:
    """Reads texts such as 1,234.5, (12), $5 or 3 kg, all in one unit: that of training, if any."""
    parts = pc.extract_regex(_plain_characters(texts), _PATTERNS[decimal])
    before, digits, unit, after = parts.flatten()
    bare = pc.replace_substring_regex(digits, rf"[^-+\deE{decimal}]", "")
    values = np.array(pc.replace_substring(bare, ",", ".").cast(pa.float64()), dtype=np.float64)
    signs = pc.binary_join_element_wise(before, after, pa.scalar("", texts.type))
    negative = flags(pc.match_substring_regex(signs, r"^[^()-]*(?:-|\([^()-]*\))[^()-]*$"))
    values[negative] *= -1
    values[~negative & flags(pc.match_substring_regex(signs, "[()-]"))] = np.nan

    notes = []
    if has_thousands_mark := bool(flags(pc.not_equal(bare, digits)).any()):
        notes.append("thousands are separated")
    if flags(pc.not_equal(after, "")).any():
        notes.append("(1) or 1- is negative")
    currency = pc.utf8_trim(before, "-+( ")
    units = pc.binary_join_element_wise(currency, unit, pa.scalar("", texts.type))
    main = _main_unit(units, others=int((~is_gap_word(texts)).sum()))
    # Spreadsheets leave the currency sign off some amounts, but 5 among 5% or 5k is in doubt.
    accepted = [main, ""] if _is_money(main) else [main]
    if trained_unit is not None and (trained_unit or not _is_money(main)):
        main = trained_unit
        accepted = [main] if main == "%" else [*_spellings_of(main), ""]
    values[~flags(pc.is_in(units, pa.array(accepted, texts.type)))] = np.nan
    if main == "%":
        values /= 100
        notes.append("1% is 0.01")
    elif main:
        notes.append(f"the unit {quoted(main)} is dropped")
    return Numbers(values, Notation(main, decimal, has_thousands_mark), tuple(notes))


def _spellings_of(unit: str) -> tuple[str, ...]:
    return next((same for same in _SAME_CURRENCY if unit in same), (unit,))


def differing_units(one: Notation, other: Notation) -> tuple[str, str] | None:
    """The units of two columns, if both state one and they are not the same."""
    first, second = (each.unit or each.unit_under_name for each in (one, other))
    is_same = loose(second) in map(loose, _spellings_of(first))
    return None if is_same or not (first and second) else (first, second)


def _is_money(unit: str) -> bool:
    return bool(pc.match_substring_regex(unit, f"^{_CURRENCY}$").as_py())


def _main_unit(units: pa.Array, others: int) -> str:
    """The commonest unit, unless the texts are a few labels such as 1st and 2nd, or 1A and 2B."""
    counts = Counter({unit["values"]: unit["counts"] for unit in units.value_counts().to_pylist()})
    del counts[None]
    if not counts:
        return ""
    unit, count = counts.most_common(1)[0]
    if not unit and len(counts) == 2:
        other = next(filter(None, counts))
        return str(other) if _is_money(other) else ""
    is_label = unit.isalpha() and count < others <= _MEASUREMENT_VALUES
    return "" if is_label else str(unit)


def as_number(text: str) -> float | None:
    """The value of a label or of an option, whichever decimal mark it has."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if np.isfinite(value) and "_" not in text else None


def without_missing(values: Floats, missing: Iterable[str], stored_as: type = float) -> Floats:
    """Makes gaps of the user's numeric codes, such as -999, however they are spelled."""
    codes = [stored_as(code) for code in map(as_number, missing) if code is not None]
    return np.where(np.isin(values, codes), np.nan, values) if codes else values


def matched_part(found: pa.StructArray, name: str, absent: str = "0") -> Floats:
    """The numbers that a group of a regular expression matched."""
    digits = pc.utf8_lpad(found.field(name), 1, absent)
    return np.asarray(digits.cast(pa.float64()), dtype=np.float64)
