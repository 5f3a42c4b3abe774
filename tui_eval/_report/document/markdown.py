"""The report as Markdown, with its figures in files beside it."""

import re
from collections.abc import Mapping, Sequence

from tui_eval._core.support.text import printable
from tui_eval._report.document.markup import left_to_right
from tui_eval._report.text_table import TextTable

_MARKUP = re.compile(r"[\\`*_\[\]|~$#@]|:(?=//)|(?<=www)\.")
_LIST_MARK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= |$))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escaped(text: str) -> str:
    """Text that is shown as it is: no emphasis, link, table cell, formula or HTML."""
    return left_to_right(_MARKUP.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES))


class Markdown:
    def page(self, title: str, blocks: Sequence[str]) -> str:
        return "\n\n".join(blocks) + "\n"

    def heading(self, text: str, level: int) -> str:
        return f"{'#' * level} {escaped(text)}"

    def paragraph(self, text: str) -> str:
        """Escaped, so that its start cannot make it a list, a rule or code."""
        return _LIST_MARK.sub(r"\1\\\2", escaped(text).strip())

    def note(self, text: str) -> str:
        return self.paragraph(text)

    def bullets(self, items: Sequence[tuple[str, str]]) -> str:
        return "\n".join(
            f"- {lead and f'**{escaped(lead)}**: '}{self.paragraph(text)}" for lead, text in items
        )

    def table(self, number: str, table: TextTable) -> str:
        rule = ["---" if place < table.names else "--:" for place in range(len(table.header))]
        rows = [map(escaped, table.header), rule, *(map(escaped, row) for row in table.rows)]
        lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        return f"**{number}** {escaped(table.title)}\n\n{lines}\n\n{self.note(table.footnote)}"

    def figure(self, number: str, caption: str, images: Mapping[str, str]) -> str:
        shown = "\n".join(f"![{name.removesuffix('.svg')}]({name})" for name in images)
        return f"{shown}\n\n**{number}** {escaped(caption)}"
