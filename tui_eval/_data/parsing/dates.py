"""Parsing dates, as days since 1970."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._core.study.reading_rules import ReadingRules
from tui_eval._core.support.arrays import Bools, Floats
from tui_eval._data.parsing.numbers import flags, matched_part

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NUMBERS = {
    **{name: m for m in range(12) for name in (str(m + 1), f"{m + 1:02}", _MONTHS[m])},
    **{name: 3 * q for q in range(4) for name in (f"q{q + 1}", f"{q + 1}q")},
}
_NAME = rf"(?:{'|'.join(_MONTHS)})[a-z]*"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = rf"(?P<month>\d\d?|{_NAME})"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_ZONE = r"(?:z|utc|gmt|(?P<sign>[-+])(?P<zone>\d\d):?(?P<zone_minute>\d\d)?)"
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    rf" ?(?P<half>[ap]m)? ?{_ZONE}?)?"
)
_PATTERNS = {
    "ymd": rf"^(?P<year>\d{{4}})[-/.]{_MONTH}(?:[-/.]{_DAY}{_TIME})?$",
    "dmy": rf"^{_DAY}(?:[-/ ]|\. ?){_MONTH}(?:[-/]|[.,]? |\.){_YEAR}{_TIME}$",
    # No country writes the month first with points between the parts.
    "mdy": rf"^{_MONTH}(?:[-/]|\.? ){_DAY}(?:[-/]|,? ){_YEAR}{_TIME}$",
}
SHORT_YMD = "yymd"
"""The order of `--date-order ymd`. Only when told so is a year of two digits looked for first."""
_SHORT_YMD = rf"^{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}{_TIME}$"
# In full, since "Market 10" is no month.
_PERIOD = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|q[1-4]|[1-4]q)"
)
_PERIOD_PATTERNS = (
    rf"^{_PERIOD}[-/.,]? ?'?{_YEAR}$",
    rf"^(?P<year>\d{{4}})[-/ ]?{_PERIOD}$",
    r"^(?P<month>\d\d?)[-/](?P<year>(?:19|20)\d\d)$",
    r"^(?P<year>\d{4}) ?m(?P<month>\d\d?)$",
)
_DAY_OF_NO_YEAR = rf"^(?P<month>{_NAME})[-/.]? ?{_DAY}$"
_PLACEHOLDER = r"^(9999|000[01])[-/.]\w+[-/.]\d|^\w+[-/. ]+\w+[-/., ]+(9999|000[01])\b"
_SHORT_MONTH = 29
_FIRST_SHORT_YEAR = 69  # As in POSIX: 69 is 1969, and 68 is 2068.
_DAYS_TO_2000, _DAYS_TO_2050 = np.array(["2000", "2050"], "datetime64[D]").astype(float)
_FEWEST_FOR_A_SPAN = 10
ALWAYS_ONE = ", as the other part is always 1"
_NOTES = {"dmy": "the day comes first", "mdy": "the month comes first"}


@dataclass(frozen=True, eq=False)
class Dates:
    days: Floats
    """NaN where the text is not a date."""
    order: str
    notes: tuple[str, ...]
    are_periods: bool
    """They are months or quarters, such as Jan-15 or 2015Q1."""
    doubtful: Bools
    """The texts that are other dates when day and month are swapped, if all can be read so."""
    swapped: Bools
    """The texts whose day and month a spreadsheet seems to have swapped."""


def parse_dates(texts: pa.Array, order: str | None, rules: ReadingRules) -> Dates:
    """Reads all texts in the one order of parts that fits most. `order` settles a doubt."""
    texts = pc.utf8_lower(texts)
    in_utc = not rules.local_times
    readings = {name: _days(texts, pattern, in_utc) for name, pattern in _PATTERNS.items()}
    # A sheet's true dates come with the year first, and those typed as text in their author's way.
    year_first = np.isfinite(readings["ymd"])
    for name in ("dmy", "mdy") if rules.irregular_dates else ():
        if np.isfinite(readings[name]).any():
            readings[name] = np.fmax(readings[name], readings["ymd"])
    if order == SHORT_YMD:
        readings[order] = np.fmax(readings["ymd"], _days(texts, _SHORT_YMD, in_utc))
    counts = {name: np.isfinite(days).sum() for name, days in readings.items()}
    fitting = [name for name in readings if counts[name] == max(counts.values())]
    reason = ""
    if order in fitting:
        fitting = [order]
    elif len(fitting) > 1 and len(monthly := [n for n in fitting if _is_monthly(readings[n])]) == 1:
        fitting, reason = monthly, ALWAYS_ONE
    order, days = fitting[0], readings[fitting[0]]
    doubtful = np.isfinite(days) & (days != readings[fitting[-1]])
    notes = [_NOTES[order] + reason] if order in _NOTES else []

    periods = np.full(len(texts), np.nan)
    if counts[order] < len(texts):
        periods = np.fmax.reduce([_days(texts, pattern) for pattern in _PERIOD_PATTERNS])
    if np.isfinite(periods).any():
        notes.append("a month or quarter is its first day")
    swapped = _may_be_swapped(days, year_first & np.isfinite(days))
    return Dates(np.fmax(days, periods), order, tuple(notes), not counts[order], doubtful, swapped)


def _may_be_swapped(days: Floats, year_first: Bools) -> Bools:
    """A spreadsheet that expects the other order converts days up to the 12th, and no others."""
    known = np.isfinite(days)
    dates = np.floor(days[known]).astype("datetime64[D]")
    is_early = (dates - dates.astype("datetime64[M]")).astype(int) < len(_MONTHS)
    is_split = not is_early.all() and (is_early == year_first[known]).all()
    return np.asarray(year_first & is_split)


def placeholders(texts: pa.Array) -> list[str]:
    """The dates of the years 9999, 0001 and 0000, which databases write for "none"."""
    return list(texts.filter(pc.match_substring_regex(texts, _PLACEHOLDER)).to_pylist())


def utc_offsets(texts: pa.Array) -> Floats | None:
    """Each time's offset in hours, and 0 where it has none. `None` if no text states one."""
    found = pc.extract_regex(pc.utf8_lower(texts), rf":\d\d(?:\.\d+)? ?(?:[ap]m)? ?{_ZONE}$")
    matched = flags(found.is_valid())
    if not matched.any():
        return None
    found, hours = found.filter(matched), np.zeros(len(texts))
    east = np.where(flags(pc.equal(found.field("sign"), "-")), -1, 1)
    hours[matched] = east * (matched_part(found, "zone") + matched_part(found, "zone_minute") / 60)
    return hours


def closer_with_year_first(texts: pa.Array, days: Floats) -> Bools:
    """The dates, if all can be read as 23/01/06 is in Japan, and then span far fewer years."""
    known = np.isfinite(days)
    if known.sum() < _FEWEST_FOR_A_SPAN or _is_monthly(days):
        return np.zeros(len(days), bool)
    other = _days(pc.utf8_lower(texts), _SHORT_YMD)
    return np.asarray(known & (4 * np.ptp(other[known]) < np.ptp(days[known])))


def are_days_of_no_year(texts: pa.Array, months: Floats) -> bool:
    """Whether texts such as Jan-15 span fewer days, read as days, than months, read as months."""
    known = np.isfinite(months)
    days = _days(pc.utf8_lower(texts), _DAY_OF_NO_YEAR)[known]
    return bool(known.any() and _SHORT_MONTH * np.ptp(days) < np.ptp(months[known]))


def split_by_century(texts: pa.Array, days: Floats) -> Bools:
    """The short years that were put in 2050 or later, if others were put before 2000."""
    late = days >= _DAYS_TO_2050
    if not (late.any() and (days < _DAYS_TO_2000).any()):
        return np.zeros(len(days), bool)
    return np.asarray(late & ~flags(pc.match_substring_regex(texts, r"\d{4}")))


def _is_monthly(days: Floats) -> bool:
    dates = np.unique(np.floor(days[np.isfinite(days)])).astype("datetime64[D]")
    return len(dates) > 1 and bool((dates == dates.astype("datetime64[M]")).all())


def _days(texts: pa.Array, pattern: str, in_utc: bool = False) -> Floats:
    days = np.full(len(texts), np.nan)
    found = pc.extract_regex(texts, pattern)
    matched = flags(found.is_valid())
    if not matched.any():
        return days
    found = found.filter(matched)

    def part(name: str, absent: str = "0") -> Floats:
        is_there = f"<{name}>" in pattern
        return matched_part(found, name, absent) if is_there else np.full(len(found), float(absent))

    def has(name: str, text: str) -> Bools:
        is_there = f"<{name}>" in pattern
        return flags(pc.equal(found.field(name), text)) if is_there else np.zeros(len(found), bool)

    names = pc.utf8_slice_codeunits(found.field("month"), 0, 3)
    known = pc.index_in(names, pa.array(list(_MONTH_NUMBERS))).fill_null(-1)
    month = np.array([*_MONTH_NUMBERS.values(), -1])[np.asarray(known)]
    year, day, hour = part("year"), part("day", absent="1"), part("hour")
    year = year + np.select([year < _FIRST_SHORT_YEAR, year < 100], [2000, 1900], 0)
    months = ((year - 1970) * 12 + month).astype(np.int64).astype("datetime64[M]")
    firsts = months, months + np.timedelta64(1, "M")
    start, end = (first.astype("datetime64[D]").astype(np.int64) for first in firsts)
    valid = (month >= 0) & (day >= 1) & (start + day <= end) & (hour <= 24)

    morning, afternoon = has("half", "am"), has("half", "pm")
    hour = np.where(morning | afternoon, hour % 12 + 12 * afternoon, hour)
    minutes = 60 * hour + part("minute")
    if in_utc and (offsets := utc_offsets(texts)) is not None:
        minutes -= np.round(60 * offsets[matched])
    days[matched] = np.where(
        valid, start + day - 1 + (60 * minutes + part("second")) / 86400, np.nan
    )
    return days
