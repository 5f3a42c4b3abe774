"""The shape of each model's grid: which options vary, and over which values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len

from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.study.options import Value
from tui_eval._report.grids import differing_only_in, rows_by_grid
from tui_eval._tui.text import shorten

_LETTERS = (40, 12, 8, 3, 1)
_MORE_LETTERS_FOR_A_FAMILY = 12


@dataclass(frozen=True, eq=False)
class CandidateGrid:
    """The candidates of one model. Their options do not change during a run."""

    members: Sequence[CandidateResult]
    kin: Sequence[CandidateResult] = ()
    """One of each grid of the same family, which the options that it holds fixed may tell apart."""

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

    def label(self, row: CandidateResult, cells: int, *, is_nested: bool = False) -> str:
        """Every value that tells it from the others, with names cut alike for the whole grid.

        One that is nested under its family's row may go without the family's name.
        """
        if cell_len(self._longest) <= cells or row.family == "column":
            return row.label

        def abridged(label: str, letters: int) -> str:
            label = self._abridged(label, letters)
            return label.replace(f"{row.family} ", "", is_nested and letters < _LETTERS[0])

        fitting = (n for n in _LETTERS if cell_len(abridged(self._longest, n)) <= cells)
        return abridged(row.label, next(fitting, _LETTERS[-1]))

    def family_label(self, row: CandidateResult, cells: int) -> str:
        """For the row that stands for a family: its name, and whatever else fits in whole words."""
        label = row.label if cell_len(row.label) <= cells else self.brief_label(row)
        if cell_len(label) > cells and " | " in label:
            label = label.rpartition(" | ")[2] + " …"
        while cell_len(label) > cells and "=" in label:
            label = label.removesuffix(" …").rpartition(" ")[0] + " …"
        return label

    def brief_label(self, row: CandidateResult) -> str:
        """Without the options that all its candidates share."""
        return self._abridged(row.label, _LETTERS[0])

    @cached_property
    def _telling(self) -> set[str]:
        """The options that vary in this grid, or between it and its kin."""
        own = self.members[0].options
        differing = (n for n in own if any(row.options.get(n) != own[n] for row in self.kin))
        return {*self.axes, *differing}

    @cached_property
    def _shared_steps(self) -> set[str]:
        """Those that the whole family has, and that tell nothing apart."""
        steps = ({step.name for step in row.steps} for row in (self.members[0], *self.kin))
        return set.intersection(*steps)

    @cached_property
    def _longest(self) -> str:
        return max((member.label for member in self.members), key=len)

    def _abridged(self, label: str, letters: int) -> str:
        *steps, model = label.split(" | ")
        parts = [self._abridged_part(step, f"{step.partition(' ')[0]}.", letters) for step in steps]
        if letters < _LETTERS[0]:
            shared = self._shared_steps
            parts = [part for part in parts if "=" in part or part not in shared]
        return " | ".join([*parts, self._abridged_part(model, "", letters)])

    def _abridged_part(self, part: str, prefix: str, letters: int) -> str:
        words = []
        for word in part.split(" "):
            name, is_option, value = word.partition("=")
            if not is_option:
                words.append(shorten(word, letters + _MORE_LETTERS_FOR_A_FAMILY))
            elif prefix + name in self._telling:
                name = name if len(name) <= letters else name.rpartition(".")[2][:letters]
                words.append(f"{name}={value}")
        return " ".join(words)


def grids_of(result: Result) -> dict[int, CandidateGrid]:
    members = rows_by_grid(result)
    kin: dict[str, list[CandidateResult]] = {}
    for rows in members.values():
        kin.setdefault(rows[0].family, []).append(rows[0])
    return {grid: CandidateGrid(rows, kin[rows[0].family]) for grid, rows in members.items()}
