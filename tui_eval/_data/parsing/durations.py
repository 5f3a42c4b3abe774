"""Parsing times of day and durations, as seconds."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._core.data.dataset import Notation
from tui_eval._data.parsing.numbers import Numbers, flags, matched_part

HOURS_FIRST, MINUTES_FIRST = CLOCK_UNITS = "h:mm", "m:ss"

_CLOCK = (
    r"^(?:(?P<days>-?\d+) days?,? \+?)?(?P<sign>-?)(?P<first>\d+):(?P<second>[0-5]\d(?:\.\d+)?)"
    r"(?::(?P<third>[0-5]\d(?:\.\d+)?))? ?(?:(?P<half>[ap])\.?m\.?)?$"
)
_AMOUNT = r"\d+(?:\.\d+)?"
# ISO 8601's P1DT2H, or 1d 2h. In ISO, an M before the T counts months, which have no one length.
_WITH_LETTERS = (
    rf"^p?(?:(?P<days>{_AMOUNT}) ?d ?)?t?(?:(?P<hours>{_AMOUNT}) ?h ?)?"
    rf"(?:(?P<minutes>{_AMOUNT}) ?m(?:in)? ?)?(?:(?P<seconds>{_AMOUNT}) ?s)?$"
)
_SURELY_TIME = r"^p(?:\d+d)?t\d|^\d.*[dhmn] ?\d"
_SECONDS = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}


def parse_durations(texts: pa.Array, unit: str | None = None) -> Numbers:
    """Reads 08:30, 1:30 PM, 1:02:03, 2 days 01:00:00 or 1h 30m. `unit` says what 1:30 means."""
    texts = pc.utf8_lower(texts)
    seconds = np.full(len(texts), np.nan)
    # Alone, 45m may be metres, and P1M or 3D a code.
    if unit or flags(pc.match_substring_regex(texts, _SURELY_TIME)).any():
        found = pc.extract_regex(texts, _WITH_LETTERS)
        matched = flags(found.is_valid()) & flags(pc.match_substring_regex(texts, r"\d"))
        found = found.filter(matched)
        seconds[matched] = sum(size * matched_part(found, name) for name, size in _SECONDS.items())

    found = pc.extract_regex(texts, _CLOCK)
    matched = flags(found.is_valid())
    found = found.filter(matched)
    first, second, third = (matched_part(found, name) for name in ("first", "second", "third"))
    morning, afternoon = (flags(pc.equal(found.field("half"), half)) for half in "ap")
    first = np.where(morning | afternoon, first % 12 + 12 * afternoon, first)
    is_pair = flags(pc.equal(found.field("third"), "")) & ~morning & ~afternoon
    if unit not in CLOCK_UNITS:
        are_laps = (second[is_pair] % 1).any() or (
            not is_pair.all() and (first[is_pair] > 24).any()
        )
        unit = MINUTES_FIRST if are_laps else HOURS_FIRST
    clock = 3600 * first + 60 * second + third
    if unit == MINUTES_FIRST:
        clock = np.where(is_pair, 60 * first + second, clock)
    sign = np.where(flags(pc.equal(found.field("sign"), "-")), -1, 1)
    seconds[matched] = 86400 * matched_part(found, "days") + sign * clock
    pairs = (f"1:30 is {unit}",) if is_pair.any() else ()
    return Numbers(seconds, Notation(unit or HOURS_FIRST), ("times count seconds", *pairs))
