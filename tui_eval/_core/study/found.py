"""What a run found in its table, as a study records it. Imports nothing heavy."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from tui_eval._core.support.errors import InputError
from tui_eval._core.support.text import printable

_COPIES = "copies"


@dataclass(frozen=True, kw_only=True)
class Found:
    """The splits follow at most one of these. The others are offered to the user."""

    group: str | None = None
    time: str | None = None
    copies: bool = False

    @classmethod
    def of(cls, entries: Iterable[str]) -> Self:
        """From the entries of `Study.found`."""
        columns, copies = {}, False
        for entry in entries:
            role, _, column = entry.partition("=")
            if role in ("group", "time") and column:
                columns[role] = column
            elif entry == _COPIES:
                copies = True
            else:
                message = f'"{printable(entry)}" is none of group=COL, time=COL and {_COPIES}.'
                raise InputError(message, "found")
        return cls(group=columns.get("group"), time=columns.get("time"), copies=copies)

    @property
    def entries(self) -> tuple[str, ...]:
        columns = {"group": self.group, "time": self.time}
        named = (f"{role}={column}" for role, column in columns.items() if column)
        return (*named, *[_COPIES] * self.copies)
