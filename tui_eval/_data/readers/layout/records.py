"""A row of text cells, and whether it holds a comment, words or figures."""

import re
from dataclasses import dataclass
from functools import cached_property

from tui_eval._data.parsing.numbers import GAP_WORDS

SEEN_COLUMNS = 200
"""How many columns are enough to judge a row by."""
_FIGURE = re.compile(r"[-+−(]?[$€£¥]? ?[.,]?\d[-+\d.,:/'’\seET]*[%$€£)Z]?")


@dataclass(frozen=True)
class Record:
    line: int
    """Where it starts, counted from 1."""
    cells: list[str]

    def cell(self, position: int) -> str:
        return self.cells[position].strip() if position < len(self.cells) else ""

    @cached_property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]


def is_comment(cells: list[str], width: int) -> bool:
    """A row may start with # and still be data, as #N/A and #ff0000 do."""
    first = cells[0].lstrip()
    return first.startswith("#") and (len(cells) < width or first.startswith(("# ", "##")))


def is_word(cell: str) -> bool:
    return cell.strip().lower() not in GAP_WORDS and not is_figure(cell)


def is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell.strip()))
