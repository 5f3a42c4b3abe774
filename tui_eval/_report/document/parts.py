"""What a report is made of. All of its text is plain, and may be a user's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from tui_eval._core.explanations.figure import Figure
from tui_eval._report.text_table import TextTable


@dataclass(frozen=True)
class Note:
    """Small print."""

    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[tuple[str, str]]
    """Each has a lead, which is set in bold and may be empty, and a text."""


@dataclass(frozen=True)
class ReportTable:
    name: str
    """For its file."""
    text: TextTable
    is_shown: bool = True
    """Otherwise the report only names its file, as for the many points of a curve."""


@dataclass(frozen=True)
class ReportPlot:
    name: str
    """For its files."""
    caption: str
    panels: Sequence[Figure]


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


Part: TypeAlias = str | Note | Bullets | ReportTable | ReportPlot | Section
"""A `str` is a paragraph."""
