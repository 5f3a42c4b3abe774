"""Making users' text safe to show."""

import unicodedata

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
