"""Parsing numbers, with their marks, signs and units, and the words for a missing value."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._core.arrays import Bools, Floats
from tui_eval._core.dataset import Notation
from tui_eval._data.table import quoted

GAP_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "none", "missing", "\\n", "?", "."}
    | {"-", "--", "–", "—", "#n/a", "#na", "#div/0!", "#value!", "#num!", "#ref!", "#null!"}
)
"""In lower case. They mark a gap among numbers or dates, but are ordinary values among text."""

_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF)"
_SAME_CURRENCY = (("$", "US$", "USD"), ("€", "EUR"), ("£", "GBP"))
_WORD_UNIT = r"[\p{L}°][\p{L}°/.²³]*"
_MEASUREMENT_VALUES = 20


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
    return flags(pc.is_in(pc.utf8_lower(texts), pa.array(GAP_WORDS, texts.type)))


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
    if decimal != ".":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        if decimal:
            cells = pc.replace_substring(cells, ",", ".")
    words = []
    values = _cast(cells[:50]) is not None and _cast(cells)
    if not isinstance(values, np.ndarray):
        cells = pc.ascii_trim_whitespace(cells)
        gaps = pa.array(is_gap_word(cells))
        words = cells.filter(gaps).unique().to_pylist()
        if gaps.false_count == 0 and sum(map(bool, words)) > 1:
            return None  # With no number among them, "none" and "missing" may be labels.
        values = _cast(pc.if_else(gaps, None, cells))
    return None if values is None or np.isinf(values).any() else (values, words)


def _cast(cells: pa.Array) -> Floats | None:
    try:
        return np.asarray(cells.cast(pa.float64()), dtype=np.float64)
    except pa.ArrowInvalid:
        return None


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
        names = next((same for same in _SAME_CURRENCY if main in same), (main,))
        accepted = [*names] if main == "%" else [*names, ""]
    values[~flags(pc.is_in(units, pa.array(accepted, texts.type)))] = np.nan
    if main == "%":
        values /= 100
        notes.append("1% is 0.01")
    elif main:
        notes.append(f"the unit {quoted(main)} is dropped")
    return Numbers(values, Notation(main, decimal, has_thousands_mark), tuple(notes))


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
