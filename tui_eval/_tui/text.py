"""Sanitising and fitting text for the screen: never markup, never an escape code."""

import re

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Text
from textual.widget import Widget

from tui_eval._core.support.text import printable

_NUMBER = re.compile(r"(?<![\w.])[-+]?\d[\d,.]*")


def plain(text: str, style: str | Style = "") -> Text:
    """Users' or plugins' words, on one line, for any widget."""
    return Text(printable(text), style)


def paragraphs(text: str, style: str | Style = "") -> Text:
    """As `plain`, keeping the line breaks."""
    return Text("\n".join(map(printable, text.split("\n"))), style)


def shorten(text: str, cells: int) -> str:
    """Printable, and at most so many cells wide. A number is left out rather than cut."""
    text = printable(text)
    if cell_len(text) <= cells:
        return text
    return start_of(text, cells - 1) + "…" if cells > 0 else ""


def start_of(text: str, cells: int) -> str:
    """As much as fits in so many cells without ending in a number, which would look cut."""
    kept = set_cell_size(text, cells)
    for number in _NUMBER.finditer(text):
        if number.end() >= len(kept):
            return kept[: number.start()]
    return kept


def fit(text: str, cells: int) -> str:
    """Printable, and exactly so many cells wide."""
    return set_cell_size(shorten(text, cells), max(cells, 0))


def set_titles(widget: Widget, title: str, subtitle: str = "") -> None:
    """Setting a border's title repaints the whole widget, so only a change is set."""
    if (widget.border_title or "") != plain(title).markup:
        widget.border_title = plain(title)
    if (widget.border_subtitle or "") != plain(subtitle).markup:
        widget.border_subtitle = plain(subtitle)
