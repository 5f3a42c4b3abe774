"""Making users' text safe to show, and small phrases that messages share."""

import re
import unicodedata
from decimal import Decimal

PLAIN_EXPONENTS = range(-9, 15)
"""Beyond these powers of ten, a number written out would be too long to read."""
_WITH_EXPONENT = re.compile(r"(?<![\w.])\d+(?:\.\d+)?e[+-]?\d{1,3}(?![\w.])")
_INVISIBLE = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_MARKS = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """One line in which control characters are spelled out, so a terminal cannot obey them."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1]
        if unicodedata.category(char) in _INVISIBLE or char in _DIRECTION_MARKS
        else char
        for char in text
    )


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """For example "1 row" or "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def first_and_rest(names: list[str]) -> str:
    """For example "knn k=1 and 3 others"."""
    return names[0] + (f" and {counted(len(names) - 1, 'other')}" if len(names) > 1 else "")


def without_exponents(spec: str) -> str:
    """The same spec or label with its numbers written out: "alpha=1e-05" is "alpha=0.00001"."""

    def written_out(match: re.Match[str]) -> str:
        value = Decimal(match[0])
        return format(value, "f") if value.adjusted() in PLAIN_EXPONENTS else match[0]

    return _WITH_EXPONENT.sub(written_out, spec)
