"""What a diagnostic finds, as plain values that every front can show. Imports nothing heavy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.study.options import Value

Cell: TypeAlias = Value | Mapping[str, Estimate]
"""One value, or several named estimates, each of which is shown as a column of its own."""
Topic: TypeAlias = Literal["equation", "subgroups"]
"""What a reporting checklist asks for: the fitted model in full, or its scores by subgroup."""


@dataclass(frozen=True, kw_only=True)
class Chart:
    """A figure, described by the columns of a finding's rows. Their intervals are drawn too."""

    x: str
    """A column of numbers, or of names for a dot plot."""
    y: tuple[str, ...]
    """One series for each of these columns."""
    series: str | None = None
    """One series for each value of this column."""
    panels: str | None = None
    """One figure for each value of this column, which then names its x axis."""
    joined: bool = True
    """Lines, or points alone. Names are never joined."""
    guide: float | Literal["diagonal"] | None = None
    """A faint line to read the series against: level at this height, or y = x."""
    x_label: str | None = None
    y_label: str | None = None
    y_limits: tuple[float | None, float | None] = (None, None)
    dates: bool = False
    """The column `x` holds ISO dates, such as "2024-01-31"."""
    own_scales: bool = False
    """Each panel has its own y axis, as suits series of different sizes."""


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What a diagnostic returns. Every part may be left out."""

    summary: str = ""
    """The answer, in one short sentence."""
    values: Mapping[str, Estimate] = field(default_factory=dict)
    rows: Sequence[Mapping[str, Cell]] = ()
    """A table. `low` and `high`, or `X_low` and `X_high`, bound the column before them."""
    notes: Sequence[str] = ()
    """How to read it, and what it cannot tell."""
    chart: Chart | None = None


@dataclass(frozen=True, kw_only=True)
class DiagnosticResult:
    """One diagnostic's part of a result: its finding, or the reason why it has none."""

    title: str
    question: str
    """The first line of its help."""
    asked: bool
    """The study named it, so it did not merely run by default."""
    finding: Finding | None = None
    reason: str | None = None
    is_answer: bool = False
    """It comes from the study's question, as a forecast does, and is shown ahead of diagnostics."""
    # Only the report uses these three, so a stored result lacks them.
    source: str = field(default="", compare=False)
    description: str = field(default="", compare=False)
    topic: Topic | None = field(default=None, compare=False)
