"""Parsing dates, as days since 1970."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._core.arrays import Floats
from tui_eval._data.parsing.numbers import flags

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NUMBERS = pa.array([*map(str, range(1, 13)), *(f"{m:02}" for m in range(1, 13)), *_MONTHS])
_NAME = rf"(?:{'|'.join(_MONTHS)})[a-z]*"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = rf"(?P<month>\d\d?|{_NAME})"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt|(?P<sign>[-+])(?P<zone>\d\d):?(?P<zone_minute>\d\d)?)?)?"
)
_PATTERNS = {
    "ymd": rf"^(?P<year>\d{{4}})[-/.]{_MONTH}(?:[-/.]{_DAY}{_TIME})?$",
    "dmy": rf"^{_DAY}(?:[-/ ]|\. ?){_MONTH}(?:[-/]|[.,]? |\.){_YEAR}{_TIME}$",
    # No country writes the month first with points between the parts.
    "mdy": rf"^{_MONTH}(?:[-/]|\.? ){_DAY}(?:[-/]|,? ){_YEAR}{_TIME}$",
}
_FIRST_SHORT_YEAR = 69  # As in POSIX: 69 is 1969, and 68 is 2068.


@dataclass(frozen=True, eq=False)
class Dates:
    days: Floats
    """NaN where the text is not a date."""
    order: str
    doubtful: int | None
    """A text that is another date when day and month are swapped, if all can be read both ways."""


def parse_dates(texts: pa.Array, order: str | None = None) -> Dates:
    """Reads all texts in the one order of parts that fits most. `order` settles a doubt."""
    texts = pc.utf8_lower(texts)
    readings = {name: _days(texts, pattern) for name, pattern in _PATTERNS.items()}
    counts = {name: np.isfinite(days).sum() for name, days in readings.items()}
    fitting = [name for name in readings if counts[name] == max(counts.values())]
    if order in fitting:
        return Dates(readings[order], order, None)
    days, other = readings[fitting[0]], readings[fitting[-1]]
    differing = np.flatnonzero(np.isfinite(days) & (days != other))
    return Dates(days, fitting[0], int(differing[0]) if len(differing) else None)


def _days(texts: pa.Array, pattern: str) -> Floats:
    days = np.full(len(texts), np.nan)
    found = pc.extract_regex(texts, pattern)
    matched = flags(found.is_valid())
    if not matched.any():
        return days
    found = found.filter(matched)

    def part(name: str, absent: str = "0") -> Floats:
        digits = pc.utf8_lpad(found.field(name), 1, absent)
        return np.asarray(digits.cast(pa.float64()), dtype=np.float64)

    names = pc.utf8_slice_codeunits(found.field("month"), 0, 3)
    month = np.asarray(pc.index_in(names, _MONTH_NUMBERS).fill_null(-1))
    year, day, hour = part("year"), part("day", absent="1"), part("hour")
    year = year + np.select([year < _FIRST_SHORT_YEAR, year < 100], [2000, 1900], 0)
    months = ((year - 1970) * 12 + month % 12).astype(np.int64).astype("datetime64[M]")
    firsts = months, months + np.timedelta64(1, "M")
    start, end = (first.astype("datetime64[D]").astype(np.int64) for first in firsts)
    valid = (month >= 0) & (day >= 1) & (start + day <= end) & (hour <= 24)

    morning, afternoon = (flags(pc.equal(found.field("half"), half)) for half in ("am", "pm"))
    hour = np.where(morning | afternoon, hour % 12 + 12 * afternoon, hour)
    east = np.where(flags(pc.equal(found.field("sign"), "-")), -1, 1)
    minutes = 60 * hour + part("minute") - east * (60 * part("zone") + part("zone_minute"))
    days[matched] = np.where(
        valid, start + day - 1 + (60 * minutes + part("second")) / 86400, np.nan
    )
    return days
