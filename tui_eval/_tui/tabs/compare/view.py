"""The leaderboard's metric, method, filter and order."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from tui_eval._core.result import CandidateResult, Estimate, MetricSummary, Result
from tui_eval._report.numbers import criterion_text, value_text
from tui_eval._report.ranking import ranked
from tui_eval._tui.tabs.compare.grid import Grid

ORDERS = ("best first", "plan order", "simplest first", "true error")


@dataclass(frozen=True, kw_only=True)
class View:
    """`None` follows the study."""

    method: str | None = None
    metric: str | None = None
    order: str | None = None
    filter: str = ""
    best_per_family: bool = False


@dataclass(frozen=True, eq=False)
class Scores:
    """A result through a view."""

    result: Result
    grids: Mapping[int, Grid]
    method: str
    metric: MetricSummary

    @classmethod
    def of(cls, result: Result, grids: Mapping[int, Grid], view: View) -> Scores:
        is_known = view.method in result.evaluators or view.method in result.criteria
        metric = next((m for m in result.metrics if m.name == view.metric), result.metric)
        method = view.method if view.method and is_known else result.select_by
        return cls(result, grids, method, metric)

    @property
    def is_criterion(self) -> bool:
        return self.method in self.result.criteria

    @property
    def name(self) -> str:
        return self.method if self.is_criterion else self.metric.name

    @property
    def higher_is_better(self) -> bool:
        return self.metric.higher_is_better and not self.is_criterion

    def estimate(self, row: CandidateResult) -> Estimate:
        return row.estimate(self.method, self.metric.name)

    def text(self, row: CandidateResult) -> str:
        return (criterion_text if self.is_criterion else value_text)(self.estimate(row))

    def ranked(self) -> list[CandidateResult]:
        return ranked(self.result, self.method, self.metric.name)


def arrange(best_first: list[CandidateResult], view: View) -> list[CandidateResult]:
    rows = best_first.copy()
    for word in view.filter.casefold().split():
        rows = [row for row in rows if _matches(row, word)]
    if view.best_per_family:
        best = {_family(row): row.index for row in reversed(rows)}
        rows = [row for row in rows if best[_family(row)] == row.index]
    match view.order:
        case "plan order":
            rows.sort(key=lambda row: row.index)
        case "simplest first":
            rows.sort(key=lambda row: (row.dof is None, row.dof or 0))
        case "true error":
            rows.sort(key=lambda row: (row.true_error is None, row.true_error or 0))
    return rows


def with_next_order(view: View, result: Result) -> View:
    """Skips an order that no candidate has a figure for."""
    lacking = {
        "simplest first": all(row.dof is None for row in result.candidates),
        "true error": all(row.true_error is None for row in result.candidates),
    }
    place = ORDERS.index(view.order or ORDERS[0]) + 1
    later = (order for order in ORDERS[place:] if not lacking.get(order))
    return replace(view, order=next(later, ORDERS[0]))


def _matches(row: CandidateResult, word: str) -> bool:
    is_state = word == ("tied" if row.tied else row.status)
    return is_state or word in row.label.casefold()


def _family(row: CandidateResult) -> tuple[object, ...]:
    return row.family, row.params.get("base")
