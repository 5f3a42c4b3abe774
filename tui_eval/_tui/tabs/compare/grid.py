"""The shape of each model's grid: which options vary, and over which values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.study.options import Value
from tui_eval._report.grids import differing_only_in, rows_by_grid


@dataclass(frozen=True, eq=False)
class CandidateGrid:
    """The candidates of one model. Their options do not change during a run."""

    members: Sequence[CandidateResult]

    @cached_property
    def axes(self) -> dict[str, list[Value]]:
        """The options that vary, the one with most values first."""
        values = {
            name: list(dict.fromkeys(row.options.get(name) for row in self.members))
            for name in self.members[0].options
        }
        varying = [(name, found) for name, found in values.items() if len(found) > 1]
        return dict(sorted(varying, key=lambda axis: -len(axis[1])))

    def through(self, row: CandidateResult, *names: str) -> list[int]:
        """The candidates that differ from this one in those options alone."""
        return [member.index for member in differing_only_in(self.members, row, *names)]


def grids_of(result: Result) -> dict[int, CandidateGrid]:
    return {grid: CandidateGrid(rows) for grid, rows in rows_by_grid(result).items()}
