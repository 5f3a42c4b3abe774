"""The report as one HTML file, with no script and nothing to fetch."""

import html
import re
from collections.abc import Mapping, Sequence
from importlib.resources import files

from tui_eval._core.support.text import printable
from tui_eval._report.document.markup import left_to_right
from tui_eval._report.text_table import TextTable

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_COLUMNS_AT_FULL_SIZE = 7
_LONGEST_UNBROKEN, _LONGEST_IN_A_HEADING = 24, 11
# Every figure numbers its groups from 1, and a page may hold an id only once.
_GROUP_ID = re.compile(r'<g id="[^"]*"')


def escaped(text: str) -> str:
    return left_to_right(html.escape(printable(text)))


class Html:
    def page(self, title: str, blocks: Sequence[str]) -> str:
        style = files(__package__).joinpath("report.css").read_text("utf-8")
        lines = [
            "<!DOCTYPE html>",
            '<html lang="en">',
            "<head>",
            '<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            f"<title>{escaped(title)}</title>",
            f"<style>\n{style}</style>",
            "</head>",
            "<body>",
            *blocks,
            "</body>",
            "</html>\n",
        ]
        return "\n".join(lines)

    def heading(self, text: str, level: int) -> str:
        return f"<h{level}>{escaped(text)}</h{level}>"

    def paragraph(self, text: str) -> str:
        return f"<p>{escaped(text)}</p>"

    def note(self, text: str) -> str:
        return f'<p class="note">{escaped(text)}</p>'

    def bullets(self, items: Sequence[tuple[str, str]]) -> str:
        lines = (
            f"<li>{lead and f'<b>{escaped(lead)}</b>: '}{escaped(text)}</li>"
            for lead, text in items
        )
        return "\n".join(["<ul>", *lines, "</ul>"])

    def table(self, number: str, table: TextTable) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            class_of = _heading_class if tag == "th" else _cell_class
            inner = (
                f"<{tag}{class_of(cell, place < table.names)}>{escaped(cell)}</{tag}>"
                for place, cell in enumerate(cells)
            )
            return f"<tr>{''.join(inner)}</tr>"

        lines = [
            f'<div class="table{" wide" if len(table.header) > _COLUMNS_AT_FULL_SIZE else ""}">',
            f'<p class="caption"><b>{number}</b> {escaped(table.title)}</p>',
            f"<table><thead>{row('th', table.header)}</thead><tbody>",
            *(row("td", cells) for cells in table.rows),
            "</tbody></table>",
            self.note(table.footnote),
            "</div>",
        ]
        return "\n".join(lines)

    def figure(self, number: str, caption: str, images: Mapping[str, str]) -> str:
        panels = (_GROUP_ID.sub("<g", svg[svg.index("<svg") :]) for svg in images.values())
        words = f'<figcaption class="caption"><b>{number}</b> {escaped(caption)}</figcaption>'
        return "\n".join(["<figure>", *panels, words, "</figure>"])


def _heading_class(cell: str, is_name: bool) -> str:
    """Lets long headings wrap, or the names of many classes would push columns off the paper."""
    if is_name:
        return _cell_class(cell, is_name)
    is_long = any(len(word) > _LONGEST_IN_A_HEADING for word in re.split(r"[ -]", cell))
    return ' class="long"' * is_long


def _cell_class(cell: str, is_name: bool) -> str:
    if any(len(word) > _LONGEST_UNBROKEN for word in cell.split()):
        return ' class="name text long"'
    if len(cell) > _LONGEST_UNBROKEN * (1 if is_name else 2):
        return ' class="name text"'
    return ' class="name"' if is_name else ""
