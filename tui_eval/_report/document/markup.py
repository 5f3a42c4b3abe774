"""The interface of a report format, such as HTML. Every argument is plain text."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from tui_eval._report.text_table import TextTable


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
