"""Who the new rows are that a final estimate speaks of. Imports nothing heavy."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class AppliesTo:
    kind: Literal["rows", "groups", "times"] = "rows"
    """More rows like these, the rows of new groups, or later rows."""
    column: str | None = None
    """The group or the time. `None` for rows, and where the file's order stands for time."""
    found: bool = False
    """The run found the column, and the user did not name it."""
    period: int | None = None
    """How many distinct times ahead."""
    span: str = ""
    """The period in words, such as "12 months", where the length of a step is known."""
    reason: str = ""
    """Sentences that say why, and how to ask about other new rows."""
