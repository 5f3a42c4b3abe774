"""ASCII mode: one filter over all that is drawn, so that no widget needs two sets of glyphs."""

import unicodedata
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_LOOKALIKES = {
    "-": "─╌┄╴╶–—−▔‑░",
    "=": "━═╸╺≈",
    "|": "│┃║‖├┤┊╎▏▎▕▊▌▐▍▋▉",
    "*": "★☆•◆",
    "o": "○◉◦◇",
    "@": "●",
    "x": "✗✘×",
    "v": "✓✔▼▾↓",
    "^": "▲△▴↑",
    ">": "▶▸►→›≥❯",
    "<": "◀◂◄←‹≤",
    ".": "·▂",
    "_": "▁",
    ":": "▃▄▒",
    "#": "▅▆▇█▀■",
    "%": "▓",
    "~": "…",
    "'": "‘’′",
    '"': "“”″",
    "+": "±",
    "S": "∫Σ∑",
    "V": "√",
}
_BY_GLYPH = {glyph: plain for plain, glyphs in _LOOKALIKES.items() for glyph in glyphs}
_BRAILLE_UPPER, _BRAILLE_LOWER = 0b00011011, 0b11100100


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment
            if segment.text.isascii()
            else Segment("".join(map(_to_ascii, segment.text)), segment.style)
            for segment in segments
        ]


@lru_cache(4096)
def _to_ascii(char: str) -> str:
    """An ASCII stand-in for `char` that is just as many cells wide."""
    if char.isascii():
        return char
    if char in _BY_GLYPH:
        return _BY_GLYPH[char]
    name = unicodedata.name(char, "")
    if name.startswith("BRAILLE"):
        return " '.:"[bool(ord(char) & _BRAILLE_UPPER) + 2 * bool(ord(char) & _BRAILLE_LOWER)]
    if name.startswith("BOX DRAWINGS"):
        return "+"
    if name.startswith("GREEK SMALL LETTER "):
        return name.split()[3][0].lower()
    letter = unicodedata.normalize("NFKD", char)[0]
    return (letter if letter.isascii() else "?") * cell_len(char)
