"""One column at a glance. Imports nothing heavy, as the app unpickles it."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ColumnProfile:
    name: str
    kind: str
    role: str
    """"target", "feature", the reason why it is left out, or "" while there is no dataset."""
    gaps: int
    distinct: int
    """For numbers, counted like the histogram: on at most 100,000 evenly spread rows."""
    histogram: tuple[int, ...]
    """Rows in equal steps from the lowest value to the highest, or with each commonest label."""
    problem: str | None
