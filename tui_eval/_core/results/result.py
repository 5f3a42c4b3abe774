"""What a run finds, as plain values. Imports nothing heavy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from tui_eval._core.data.summaries import DataSummary
from tui_eval._core.results.applies_to import AppliesTo
from tui_eval._core.results.final_kinds import FINAL_KINDS, FinalKind
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.study.options import Value
from tui_eval._core.study.study import Task
from tui_eval._core.support.notice import Notice

if TYPE_CHECKING:
    from tui_eval._core.explanations.finding import DiagnosticResult
    from tui_eval._core.scores.prediction_set import PredictionSet
    from tui_eval._core.support.arrays import Floats


_NO_ESTIMATE = Estimate(None)


@dataclass(frozen=True, kw_only=True)
class MetricSummary:
    name: str
    higher_is_better: bool
    is_share: bool
    """It runs from 0 to 1 and counts rows, so it reads well as a percentage."""


@dataclass(frozen=True)
class StepResult:
    """One of the steps before a candidate's family."""

    name: str
    params: Mapping[str, Value]


@dataclass(frozen=True, kw_only=True)
class CandidateResult:
    """One row of the table."""

    index: int
    family: str
    params: Mapping[str, Value]
    """Every option, by its name in a spec."""
    label: str
    """The family and the options that the spec named, rounded for show."""
    steps: tuple[StepResult, ...] = ()
    grid: int = 0
    """Which `--model` it comes from."""
    status: Literal["running", "ok", "failed", "dropped"] = "running"
    reason: str | None = None
    splits_done: int = 0
    splits_total: int = 0
    dof: float | None = None
    tied: bool = False
    difference: Estimate | None = None
    """Its score minus the winner's, by the selecting metric on the same rows."""
    estimates: Mapping[str, Mapping[str, Estimate]] = field(default_factory=dict)
    """By evaluator, then by metric. Partial, and with no intervals, while running."""
    criteria: Mapping[str, Estimate] = field(default_factory=dict)
    training: Mapping[str, float | None] = field(default_factory=dict)
    """By metric: the score of the fit on all rows, on those rows."""
    threshold: float | None = None
    members: tuple[tuple[int, float], ...] = ()
    """For a blend, each member's index and weight, in the order of the indices."""
    true_error: float | None = None
    """Its mean squared error on new rows, where the data is generated."""
    curve: Floats | None = field(default=None, compare=False, repr=False)
    """Its predictions at `Dataset.curve_points`."""
    extras: Mapping[str, Floats] = field(default_factory=dict, compare=False, repr=False)
    """`Facts.extras` of the fit on all rows."""

    @property
    def model(self) -> str:
        """Its steps and family without their options, as in "pca | ridge"."""
        return " | ".join([*(step.name for step in self.steps), self.family])

    @property
    def options(self) -> dict[str, Value]:
        """`params`, after those of its steps under names such as "pca.size"."""
        of_steps = {f"{s.name}.{key}": value for s in self.steps for key, value in s.params.items()}
        return {**of_steps, **self.params}

    def estimate(self, method: str, metric: str) -> Estimate:
        """What an evaluator or a criterion says of it."""
        if method in self.criteria:
            return self.criteria[method]
        return self.estimates.get(method, {}).get(metric, _NO_ESTIMATE)


@dataclass(frozen=True, kw_only=True)
class FinalEstimate:
    method: str
    metrics: Mapping[str, Estimate]

    @property
    def kind(self) -> FinalKind:
        return FINAL_KINDS.get(self.method) or FinalKind(brief=self.method, in_full=self.method)


@dataclass(frozen=True, kw_only=True)
class ReferenceResult:
    """An existing prediction, scored on the candidates' rows. It never wins."""

    name: str
    estimates: Mapping[str, Mapping[str, Estimate]]
    """By evaluator, then by metric."""
    final: Mapping[str, Estimate]
    """By metric, on the rows of the final estimate."""
    difference: Estimate | None = None
    """Its score minus the winner's, on those rows."""
    rows: int = 0
    """How many of those rows it has a prediction for."""
    rows_missing: int = 0


@dataclass(frozen=True, kw_only=True)
class Confusion:
    labels: tuple[str, ...]
    counts: tuple[tuple[float, ...], ...]
    """Rows are true classes, and columns predicted ones."""


@dataclass(frozen=True, kw_only=True)
class Selected:
    index: int
    final: FinalEstimate | None
    confusion: Confusion | None
    held_out: PredictionSet | None = field(default=None, compare=False, repr=False)
    diagnostics: Mapping[str, DiagnosticResult] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Result:
    task: Task
    metrics: tuple[MetricSummary, ...]
    """The first one selects."""
    evaluators: Mapping[str, str]
    """Each key, with its spec in full."""
    criteria: Mapping[str, str]
    select_by: str
    rule: str
    confidence: float
    seed: int
    data: DataSummary
    baseline: CandidateResult
    candidates: tuple[CandidateResult, ...]
    selected: Selected | None = None
    """`None` until the run has chosen."""
    picks: Mapping[str, int | None] = field(default_factory=dict)
    """The candidate that each evaluator and criterion would choose."""
    references: tuple[ReferenceResult, ...] = ()
    applies_to: AppliesTo = field(default_factory=AppliesTo)
    warnings: tuple[Notice, ...] = ()
    rows_scored: int | None = None
    """How many rows the evaluator that selects held out. `None` where it holds none out."""
    splits_scored: int | None = None
    """In how many splits it did so, which may be fewer than its spec asks for."""

    @property
    def metric(self) -> MetricSummary:
        return self.metrics[0]

    @property
    def is_score_only(self) -> bool:
        """Whether the candidates are columns of predictions, and nothing was fitted."""
        return not self.data.features

    @property
    def winner(self) -> CandidateResult | None:
        return None if self.selected is None else self.candidates[self.selected.index]

    @property
    def baseline_name(self) -> str:
        """Its label with the class in quotes, as in 'baseline (always "no")'."""
        label = self.baseline.label
        called = (name for name in self.data.classes if label.endswith(f"(always {name})"))
        return next((f'baseline (always "{name}")' for name in called), label)

    @property
    def contenders(self) -> int:
        """How many candidates could have won by luck: all with a score, or the tied columns."""
        if self.is_score_only:
            return sum(row.tied for row in self.candidates)
        scores = (row.estimate(self.select_by, self.metric.name) for row in self.candidates)
        return sum(score.value is not None for score in scores)

    @property
    def dropped(self) -> list[CandidateResult]:
        """The candidates that the search dropped. `splits_done` says when."""
        return [row for row in self.candidates if row.status == "dropped"]

    def without_dropped(self) -> Result:
        """With the remaining candidates numbered afresh, as stored files have them."""
        kept = [row for row in self.candidates if row.status != "dropped"]
        place = {row.index: new for new, row in enumerate(kept)}
        rows = (
            replace(row, index=new, members=tuple((place[i], weight) for i, weight in row.members))
            for new, row in enumerate(kept)
        )
        return replace(
            self,
            candidates=tuple(rows),
            selected=self.selected and replace(self.selected, index=place[self.selected.index]),
            picks={key: None if pick is None else place[pick] for key, pick in self.picks.items()},
        )
