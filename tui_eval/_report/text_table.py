"""A table as cells of text. Imports nothing heavy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.study.options import Value

Values: TypeAlias = Sequence[tuple[str, Sequence[Value]]]
"""Columns, each with its heading."""


@dataclass(frozen=True)
class TextTable:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int = 1
    """How many of the first columns hold names. The others hold numbers."""
    footnote: str = ""
    spare: Sequence[str] = ()
    """The headings of columns that a narrow screen may leave out, the last first."""
    values: Values = ()
    """For a spreadsheet: every row, with nothing rounded. Empty where the text is all there is."""


def estimate_values(name: str, estimates: Iterable[Estimate | None]) -> Values:
    known = [each or Estimate(None) for each in estimates]
    return [
        (name, [each.value for each in known]),
        (f"{name}.low", [each.low for each in known]),
        (f"{name}.high", [each.high for each in known]),
    ]
