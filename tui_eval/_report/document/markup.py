"""The interface of a report format, such as HTML. Every argument is plain text."""

import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from tui_eval._report.text_table import TextTable

_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_NAME = re.compile(f"{_RIGHT_TO_LEFT}(?:[^:;,=A-Za-z]*{_RIGHT_TO_LEFT})?")


def left_to_right(markup: str) -> str:
    """Marks the end of each right-to-left name, which would else reverse the numbers after it."""
    return _NAME.sub(r"\g<0>&lrm;", markup)


class Markup(Protocol):
    def page(self, title: str, blocks: Sequence[str]) -> str:
        """`blocks` are what the other methods returned."""

    def heading(self, text: str, level: int) -> str: ...

    def paragraph(self, text: str) -> str: ...

    def note(self, text: str) -> str: ...

    def bullets(self, items: Sequence[tuple[str, str]]) -> str: ...

    def table(self, number: str, table: TextTable) -> str: ...

    def figure(self, number: str, caption: str, images: Mapping[str, str]) -> str:
        """`images` holds each panel's SVG, by the name of its file."""
