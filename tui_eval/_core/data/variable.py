"""One column of the user's file, as a diagnostic sees it."""

from __future__ import annotations

import datetime
from dataclasses import dataclass, replace

from tui_eval._core.support.arrays import Floats, Ints

_EPOCH = datetime.datetime(1970, 1, 1)


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: Floats
    """For each row a number, days since 1970, or a position in `levels`. NaN marks a gap."""
    levels: tuple[str, ...] | None = None
    """As the file spells them. The level "" holds the empty cells."""
    is_date: bool = False
    is_text: bool = False
    """It is free text, so each held-out row has a level of its own, which only numbers the row."""

    def on_rows(self, rows: Ints) -> Variable:
        return replace(self, values=self.values[rows])

    def spell(self, value: float) -> str:
        """One of its values, as a reader would write it."""
        if self.levels is not None:
            return self.levels[int(value)] or "(empty)"
        return spell_date(value) if self.is_date else f"{value:.10g}"


def spell_date(days: float) -> str:
    moment = _EPOCH + datetime.timedelta(seconds=round(days * 86_400))
    return moment.isoformat(" ").removesuffix(" 00:00:00")
