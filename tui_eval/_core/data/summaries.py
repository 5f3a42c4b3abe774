"""What a result says of the table and of each of its columns. Imports nothing heavy."""

from collections.abc import Mapping
from dataclasses import dataclass, field

ZERO_WEIGHT = "weight 0"
"""A reason for which rows are left out."""
FREE_TEXT = "free text, which needs the step text"
"""A reason for which a column is."""


@dataclass(frozen=True, kw_only=True)
class ColumnSummary:
    """A column of the file, over the rows that have a target. One left out has only its gaps."""

    name: str
    kind: str
    """"number", "boolean" (0 or 1), "date" (days since 1970) or "text"."""
    role: str
    """"target", "feature" or "left out"."""
    missing: int
    mean: float | None = None
    sd: float | None = None
    minimum: float | None = None
    lower_quartile: float | None = None
    median: float | None = None
    upper_quartile: float | None = None
    maximum: float | None = None
    outlier: str | None = None
    """Such as "999999 on line 9"."""
    distinct: int | None = None
    """How many levels or classes it has, where it is read as labels."""
    levels: tuple[tuple[str, int], ...] = ()
    """The ten commonest, each with its rows."""


@dataclass(frozen=True, kw_only=True)
class WeightSummary:
    column: str
    effective_rows: int
    """How many equal rows the weighted ones are worth."""


@dataclass(frozen=True, kw_only=True)
class DataSummary:
    rows: int
    target: str
    features: tuple[str, ...]
    left_out: Mapping[str, str]
    classes: tuple[str, ...]
    positive: str | None
    reading: tuple[str, ...]
    columns: tuple[ColumnSummary, ...] = ()
    """In the file's order."""
    sentence: str = ""
    """What is predicted, where the question is not the plain one."""
    method: str = field(default="", compare=False)
    """How that question was put to the models. Only the report uses it, so it is not stored."""
    rows_left_out: Mapping[str, int] = field(default_factory=dict)
    """By reason."""
    weight: WeightSummary | None = None
