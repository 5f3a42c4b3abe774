"""The leaderboard's metric, method, filter and order."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from tui_eval._core.results.result import CandidateResult, MetricSummary, ReferenceResult, Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._report.names import FamilyKey, Kin, family_of, full_name, kin_of
from tui_eval._report.numbers import criterion_text
from tui_eval._report.ranking import ranked
from tui_eval._report.units import Units
from tui_eval._tui.tabs.compare.grid import CandidateGrid, grids_of

ORDERS = ("best first", "plan order", "simplest first", "true error")


@dataclass(frozen=True, kw_only=True)
class ViewOptions:
    """What the user chose to see. A field that is `None` takes the study's value."""

    method: str | None = None
    metric: str | None = None
    order: str | None = None
    filter: str = ""
    differences: bool = True
    """Each row's difference from the winner in place of its own interval, where there is one."""
    by_family: bool = True
    """One row for each family, where there are several and no filter."""
    opened: FamilyKey | None = None
    """The family that shows all its candidates."""


@dataclass(frozen=True, eq=False)
class Scores:
    """A result's scores by the method and the metric on view."""

    result: Result
    grids: Mapping[int, CandidateGrid]
    families: Mapping[FamilyKey, Kin]
    method: str
    metric: MetricSummary
    wants_differences: bool

    @classmethod
    def of(cls, result: Result, view: ViewOptions, earlier: Scores | None) -> Scores:
        """`earlier` is of the same run, whose grids and families stay the same."""
        grids = earlier.grids if earlier else grids_of(result)
        families = earlier.families if earlier else kin_of(result.candidates)
        is_known = view.method in result.evaluators or view.method in result.criteria
        metric = next((m for m in result.metrics if m.name == view.metric), result.metric)
        method = view.method if view.method and is_known else result.select_by
        return cls(result, grids, families, method, metric, view.differences)

    @property
    def is_criterion(self) -> bool:
        return self.method in self.result.criteria

    @cached_property
    def units(self) -> Units:
        """A criterion has a scale of its own, which stays as it is."""
        return Units(self.metric) if self.is_criterion else Units.of(self.result, self.metric.name)

    @property
    def name(self) -> str:
        return self.method if self.is_criterion else self.units.name

    @property
    def higher_is_better(self) -> bool:
        return self.metric.higher_is_better and not self.is_criterion

    @cached_property
    def has_differences(self) -> bool:
        """Whether differences can be shown. They exist only for the selecting method and metric."""
        result = self.result
        selects = self.method == result.select_by and self.metric == result.metric
        return selects and any(row.difference for row in result.candidates)

    @property
    def shows_differences(self) -> bool:
        return self.wants_differences and self.has_differences

    def stored(self, row: CandidateResult | ReferenceResult, metric: str = "") -> Estimate:
        """As the result holds it, by default for the metric on view."""
        if isinstance(row, CandidateResult):
            return row.estimate(self.method, metric or self.metric.name)
        return row.estimates.get(self.method, {}).get(metric or self.metric.name, Estimate(None))

    def estimate(self, row: CandidateResult | ReferenceResult) -> Estimate:
        """In the units that are shown."""
        return self.units.of_estimate(self.stored(row))

    def text(self, row: CandidateResult | ReferenceResult) -> str:
        return (criterion_text if self.is_criterion else self.units.cell)(self.stored(row))

    def kin(self, row: CandidateResult) -> Kin:
        return self.families[family_of(row)]

    def ranked(self) -> list[CandidateResult]:
        return ranked(self.result, self.method, self.metric.name)


@dataclass(frozen=True)
class Listing:
    """The candidates on view, in order."""

    rows: list[CandidateResult]
    heads: Mapping[FamilyKey, CandidateResult] = field(default_factory=dict)
    """The row that stands for each family. Empty where rows are not grouped."""
    hidden: Mapping[FamilyKey, int] = field(default_factory=dict)
    """How many more each family has: 0 for one that is open."""

    @cached_property
    def whole_family(self) -> FamilyKey | None:
        """The family that is open, or else the only one on view."""
        if self.heads:
            return next((family for family, count in self.hidden.items() if not count), None)
        first, *others = dict.fromkeys(map(family_of, self.rows)) or [None]
        return None if others else first

    def place_of(self, wanted: CandidateResult) -> int:
        """The place of the candidate's row or, if it is hidden, of its family's row."""
        places = {row.index: place for place, row in enumerate(self.rows)}
        head = self.heads.get(family_of(wanted), wanted)
        return places.get(wanted.index, places.get(head.index, 0))


def arrange(
    best_first: list[CandidateResult], view: ViewOptions, winner: CandidateResult | None
) -> Listing:
    rows = best_first
    for word in view.filter.casefold().split():
        rows = [row for row in rows if _matches(row, word)]
    families: dict[FamilyKey, list[CandidateResult]] = {}
    for row in rows if view.by_family and not view.filter.strip() else ():
        families.setdefault(family_of(row), []).append(row)
    if len(families) < 2:
        return Listing(_in_order(rows, view.order))
    heads = {family: members[0] for family, members in families.items()}
    if winner is not None:
        # The winner must never be hidden, though under one-se it may not be its family's best.
        heads[family_of(winner)] = winner
    shown, hidden = [], {}
    for head in _in_order(list(heads.values()), view.order):
        family = family_of(head)
        others = [row for row in families[family] if row is not head]
        is_open = family == view.opened
        shown += [head, *(_in_order(others, view.order) if is_open else ())]
        if others:
            hidden[family] = 0 if is_open else len(others)
    return Listing(shown, heads, hidden)


def _in_order(best_first: list[CandidateResult], order: str | None) -> list[CandidateResult]:
    rows = best_first.copy()
    match order:
        case "plan order":
            rows.sort(key=lambda row: row.index)
        case "simplest first":
            rows.sort(key=lambda row: (row.dof is None, row.dof or 0))
        case "true error":
            rows.sort(key=lambda row: (row.true_error is None, row.true_error or 0))
    return rows


def with_next_order(view: ViewOptions, result: Result) -> ViewOptions:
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
    return is_state or word in f"{row.label} {full_name(row)}".casefold()
