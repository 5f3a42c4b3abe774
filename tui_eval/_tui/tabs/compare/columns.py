"""The leaderboard's columns: what each holds for a row, and which of them have room."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from tui_eval._core.results.result import CandidateResult, ReferenceResult
from tui_eval._core.scores.estimate import Estimate
from tui_eval._report.names import Kin, family_of
from tui_eval._report.numbers import interval_text
from tui_eval._report.tables import BEHIND
from tui_eval._report.units import Units, in_reading_order, units_of_truth
from tui_eval._tui.tabs.compare.view import Scores

Row: TypeAlias = CandidateResult | ReferenceResult
GAP = 2
_SCORE, _TRUTH, _OPTION, _INTERVAL, _OTHER_METRIC = range(5)
"""The order in which columns get room."""


@dataclass(frozen=True, eq=False)
class ShownColumn:
    heading: str
    cell: Callable[[Row], str]
    cells: int
    """Its width."""
    turn: int

    @property
    def is_option(self) -> bool:
        return self.turn == _OPTION

    @classmethod
    def measured(
        cls, heading: str, cell: Callable[[Row], str], sample: Sequence[Row], turn: int
    ) -> "ShownColumn":
        return cls(heading, cell, max(map(len, [heading, *map(cell, sample)])), turn)


def option_columns(kin: Kin) -> list[ShownColumn]:
    """One for each option that varies in the family. Other families' rows leave them empty."""
    family = family_of(kin.rows[0])

    def cell(option: str, row: Row) -> str:
        if isinstance(row, CandidateResult) and family_of(row) == family:
            return kin.value(row, option)
        return ""

    return [
        ShownColumn(name, partial(cell, name), max(len(name), kin.widest(name)), _OPTION)
        for name in kin.options
    ]


def score_columns(scores: Scores, sample: Sequence[Row]) -> list[ShownColumn]:
    """The score on view with its interval, among the study's other metrics and the true error."""
    result, columns = scores.result, []
    for units in [scores.units] if scores.is_criterion else in_reading_order(result):
        if units.metric != scores.metric:
            other = partial(_other_metric, scores, units)
            columns.append(ShownColumn.measured(units.name, other, sample, _OTHER_METRIC))
            continue
        columns.append(ShownColumn.measured(scores.name, partial(_score, scores), sample, _SCORE))
        if any(map(interval := partial(_interval, scores), sample)):
            behind = f"{scores.name} behind ★" if len(result.metrics) > 1 else BEHIND
            heading = behind if scores.shows_differences else "interval"
            columns.append(ShownColumn.measured(heading, interval, sample, _INTERVAL))
    if any(isinstance(row, CandidateResult) and row.true_error is not None for row in sample):
        units = units_of_truth(result)
        heading = "true" if units.metric.is_share else f"true {units.name}"
        columns.append(ShownColumn.measured(heading, partial(_truth, units), sample, _TRUTH))
    return columns


def fitting(columns: Sequence[ShownColumn], room: int) -> list[ShownColumn]:
    """Those that have room, in their order. The score on view is always among them."""
    kept = set()
    for column in sorted(columns, key=lambda column: column.turn):
        if column.turn == _SCORE or column.cells + GAP <= room:
            kept.add(column)
            room -= column.cells + GAP
    return [column for column in columns if column in kept]


def drawn(scores: Scores, row: Row) -> Estimate:
    """The estimate that the interval and the bar show."""
    result = scores.result
    if not scores.shows_differences:
        return scores.estimate(row)
    if row is result.winner:
        return Estimate(0)
    final = result.selected.final if result.selected else None
    # A reference's difference is on the rows of the final estimate, which may not be the table's.
    is_elsewhere = final and final.kind.on_test_rows and final.method != scores.method
    if isinstance(row, ReferenceResult) and is_elsewhere:
        return Estimate(None)
    return scores.units.behind(row.difference, scores.stored(row))


def _is_partial(row: Row) -> bool:
    return isinstance(row, CandidateResult) and row.status == "running"


def _score(scores: Scores, row: Row) -> str:
    if not _is_partial(row):
        return scores.text(row)
    so_far = scores.stored(row).value
    return "" if so_far is None else f"~{scores.units.rough(so_far)}"


def _other_metric(scores: Scores, units: Units, row: Row) -> str:
    return "" if _is_partial(row) else units.cell(scores.stored(row, units.metric.name))


def _interval(scores: Scores, row: Row) -> str:
    if isinstance(row, CandidateResult) and _is_partial(row):
        return f"{row.splits_done} of {row.splits_total} splits" if row.splits_done else "waiting"
    estimate = drawn(scores, row)
    return interval_text(estimate, " to ") if scores.is_criterion else scores.units.ends(estimate)


def _truth(units: Units, row: Row) -> str:
    return units.exact(row.true_error) if isinstance(row, CandidateResult) else ""
