"""The characters that plots are made of."""

from dataclasses import dataclass

BRAILLE = 0x2800
DOT_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
"""A braille character's bits, by row and column of its dots."""
SHADES = " ░▒▓█"


@dataclass(frozen=True)
class Pen:
    """A series differs from the others in stroke and in marker, and only then in colour."""

    dashes: str
    """Repeated along the line: "-" inks a dot."""
    sample: str
    marker: str


PENS = (
    Pen("-", "⠤⠤", "●"),
    Pen("-  ", "⠄⠄", "○"),
    Pen("----    ", "⠤ ", "×"),
    Pen("------  -  ", "⠤⠄", "△"),
)
