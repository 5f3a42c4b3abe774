"""The shape of each model's grid: which options vary, and over which values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tui_eval._core.options import Value
from tui_eval._core.result import CandidateResult, Result


@dataclass(frozen=True, eq=False)
class Grid:
    """The candidates of one model: it holds for as long as the run does."""

    members: Sequence[CandidateResult]

    @cached_property
    def axes(self) -> dict[str, list[Value]]:
        """The options that vary, the one with most values first."""
        values = {
            name: list(dict.fromkeys(row.params.get(name) for row in self.members))
            for name in self.members[0].params
        }
        varying = [(name, found) for name, found in values.items() if len(found) > 1]
        return dict(sorted(varying, key=lambda axis: -len(axis[1])))

    def through(self, row: CandidateResult, *names: str) -> list[int]:
        """The candidates that differ from this one in those options alone."""
        members = self.members
        for held in self.axes.keys() - names:
            members = [m for m in members if m.params.get(held) == row.params.get(held)]
        return [member.index for member in members]

    def brief_label(self, row: CandidateResult) -> str:
        """Without the options that all its candidates share."""
        words = ((word, *word.partition("=")) for word in row.label.split(" "))
        return " ".join(w for w, name, is_option, _ in words if not is_option or name in self.axes)


def grids_of(result: Result) -> dict[int, Grid]:
    members: dict[int, list[CandidateResult]] = {}
    for row in result.candidates:
        members.setdefault(row.grid, []).append(row)
    return {grid: Grid(rows) for grid, rows in members.items()}
