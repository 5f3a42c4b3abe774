"""Numbers as text, rounded to suit their precision. Imports nothing heavy."""

import math
import sys
from decimal import Decimal

from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support.text import PLAIN_EXPONENTS

MISSING = "-"
_MOST_DIGITS = 12


def number(value: float | None, digits: int | None = None) -> str:
    """To so many significant digits: by default four, or three for a rate."""
    if value is None or not math.isfinite(value):
        return MISSING
    return _to_place(value, _last_place(value, digits or _usual_digits(value)))


def trimmed(value: float | None) -> str:
    """As a file would hold it: a whole number in full, and any other with no zeros at its end."""
    if value is not None and math.isfinite(value) and value == round(value) and abs(value) < 1e12:
        return format(round(value), "," if abs(value) >= 10_000 else "")
    text = number(value, 4)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def tick_text(value: float) -> str:
    """A round value on an axis, with no zeros after its last decimal."""
    short = Decimal(f"{value + 0.0:.12g}").normalize()
    if short.adjusted() not in PLAIN_EXPONENTS:
        return number(value, len(short.as_tuple().digits))
    return format(short, ",f" if abs(value) >= 10_000 else "f")


def value_text(estimate: Estimate) -> str:
    """To the last digit of its interval's ends, or one more."""
    value = estimate.value
    if value is None or estimate.low is None or estimate.high is None:
        return number(value)
    usual = _last_place(value, _usual_digits(value))
    of_ends = _place_of_ends(estimate.low, estimate.high)
    if estimate.low <= 0 <= estimate.high:
        # A value whose interval holds 0 may be noise, however many digits it has.
        usual = max(usual, of_ends - 1) if value else of_ends
    else:
        usual = max(usual, min(of_ends - 1, _last_place(value, 2)))
    return _to_place(value, min(usual, of_ends), like=value)


def interval_text(estimate: Estimate, joiner: str = "–", digits: int = 2) -> str:
    """Both ends to so many digits of the width. Empty where there is no interval."""
    low, high = estimate.low, estimate.high
    if low is None or high is None:
        return ""
    place = _place_of_ends(low, high, digits)
    ends = [_to_place(end, place, like=max(abs(low), abs(high))) for end in (low, high)]
    # A dash beside a minus sign cannot be read.
    return (" to " if low < 0 else joiner).join(ends)


def difference_text(difference: Estimate | None) -> str:
    """For example "+0.4 (-0.1 to 0.9)", all to the same digit. Empty where there is none."""
    if difference is None or (value := difference.value) is None:
        return ""
    sign, low, high = "+" if value > 0 else "", difference.low, difference.high
    if low is None or high is None:
        return sign + number(value)
    shown = _to_place(value, _place_of_ends(low, high), like=max(abs(low), abs(high)))
    return f"{sign}{shown} ({interval_text(difference, ' to ')})"


def criterion_text(estimate: Estimate) -> str:
    """Criteria are compared by their differences, which are small beside their size."""
    return number(estimate.value, 6 if abs(estimate.value or 0) >= 100 else 4)


def percent(share: float | None, margin: float = 0.01) -> str:
    """To the first digit of the margin, or finer where it is close to 0% or 100%."""
    if share is None or not math.isfinite(share):
        return MISSING
    nearest_end = min(abs(share), abs(1 - share))
    return _percent(share, _exponent(min(margin, nearest_end / 5 or margin)))


def percents(estimate: Estimate) -> tuple[str, str]:
    """A share and its interval, such as "4.6%" and "3.5% to 5.9%"."""
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None or low is None or high is None:
        return percent(value), ""
    place = _place_of_ends(low, high)
    return _percent(value, place), f"{_percent(low, place)} to {_percent(high, place)}"


def level(confidence: float) -> str:
    return f"{100 * confidence:.10g}%"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


def _usual_digits(value: float) -> int:
    return 3 if abs(value) <= 1 else 4


def _exponent(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value else 0


def _last_place(value: float, digits: int) -> int:
    """The power of ten of the last of so many significant digits."""
    return _exponent(float(f"{value:.{digits - 1}e}")) - digits + 1


def _place_of_ends(low: float, high: float, digits: int = 2) -> int:
    largest, width = max(abs(low), abs(high)), min(high - low, sys.float_info.max)
    if width <= largest * 10**-_MOST_DIGITS:
        return _last_place(largest, _usual_digits(largest))
    place = _last_place(width, digits)
    # The near end of a skewed interval is small beside the width, but is not zero.
    return max(min(place, _exponent(low)), place - 2) if low > width * 1e-6 else place


def _percent(share: float, place: int) -> str:
    return f"{100 * share:.{min(max(-place - 2, 0), 4)}f}%"


def _to_place(value: float, place: int, like: float | None = None) -> str:
    """With a power of ten if `like` needs one. By default that is the value itself."""
    rounded = round(value, -place) + 0.0
    if not rounded:
        return f"{0:.{-place}f}" if -5 < place < 0 else "0"
    if _exponent(round(like or value, -place)) in PLAIN_EXPONENTS:
        # Four whole digits may be a year, which has no separator.
        least = 1_000 if like or place > 0 else 10_000
        separator = "," if max(abs(rounded), abs(like or 0)) >= least else ""
        return f"{rounded:{separator}.{max(-place, 0)}f}"
    mantissa, exponent = f"{rounded:.{max(_exponent(rounded) - place, 0)}e}".split("e")
    return f"{mantissa}e{int(exponent)}"
