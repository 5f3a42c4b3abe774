"""The whole selection as one function, so that a final estimate can repeat it on other rows."""

from __future__ import annotations

from dataclasses import dataclass

from tui_eval._core.results.result import CandidateResult
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan.baseline import baseline_for
from tui_eval._engine.plan.blends import fittable
from tui_eval._engine.plan.plan import Candidate, Plan
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.leaderboard import blank_row, changed_rows, score_rows
from tui_eval._engine.selection.blending import add_blend
from tui_eval._engine.selection.rounds import fit_rounds
from tui_eval._engine.selection.selector import Selector


@dataclass(frozen=True, eq=False)
class Selection:
    """The scored candidates, and the one that the rule chose."""

    benchmark: Benchmark
    rows: list[CandidateResult]
    selector: Selector
    winner: Candidate
    baseline: Candidate
    baseline_row: CandidateResult

    @property
    def winning_row(self) -> CandidateResult:
        return self.rows[self.winner.index]

    @property
    def fittable_winner(self) -> Candidate:
        return fittable(self.benchmark.plan, self.winning_row)


def select(
    plan: Plan, subset: RowSubset, scheduler: Scheduler, *, inner: bool = False
) -> Selection:
    """Searches, blends, scores and chooses on these rows alone.

    An `inner` selection is wanted only for its winner: it has no baseline's score, intervals, live
    rows or warnings.
    """
    baseline = baseline_for(plan, subset.dataset)
    if inner:
        benchmark = Benchmark(plan, subset, plan.candidates, Notices())
    else:
        benchmark = Benchmark(plan, subset, [baseline, *plan.candidates], scheduler.notices)
    for index, column in enumerate(plan.dataset.predictions if plan.study.score_only else ()):
        values = column.values[subset.dataset.info.positions]
        benchmark.add_predictions(plan.candidates[index], benchmark.selecting, values)
    with scheduler.progress.showing(lambda: [] if inner else changed_rows(benchmark)):
        fit_rounds(benchmark, scheduler, None if inner else plan.study.time_limit)
    plan = benchmark.plan
    for blend in (each for each in plan.candidates if each.combiner):
        add_blend(benchmark, blend)
    scored = {r.index: r for r in score_rows(benchmark, benchmark.candidates, intervals=not inner)}
    rows = [scored[candidate.index] for candidate in plan.candidates]
    selector = Selector(benchmark, rows, plan.select_by)
    baseline_row = scored.get(baseline.index, blank_row(baseline))
    return Selection(benchmark, rows, selector, selector.winner(), baseline, baseline_row)
