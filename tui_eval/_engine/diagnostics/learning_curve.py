"""One candidate's cross-validated score when it trains on a share of the rows.

Every size is tested on the same rows, and each training part holds the smaller ones, so that the
curve's shape is not the luck of the splits.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.kinds.evaluator import (
    CROSS_VALIDATION_INFLATION,
    Estimates,
    Evaluator,
    Evidence,
    Fit,
)
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.splitting.resamplings import KFold
from tui_eval._core.splitting.splits import Population, Resampling, Split
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.errors import NotApplicable
from tui_eval._core.support.seeds import derive_rng
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan.plan import Candidate, Plan
from tui_eval._engine.resampling.draw_splits import draw_splits
from tui_eval._engine.resampling.given_splits import to_positions
from tui_eval._engine.resampling.set_aside import set_aside
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.held_out import mean_of_defined
from tui_eval._engine.scoring.leaderboard import score_rows
from tui_eval._host.configured import Configured


@dataclass(frozen=True)
class _HeldOutScore(Evaluator):
    splitting: Resampling

    def resampling(self) -> Resampling:
        return self.splitting

    def estimate(self, evidence: Evidence) -> Estimates:
        bounds = evidence.bounds(inflation=CROSS_VALIDATION_INFLATION)
        return Estimates(evidence.held_out_scores(), bounds)


@dataclass(frozen=True)
class _TrainingScore(_HeldOutScore):
    uses_training_rows = True

    def tally(self, fit: Fit, metric: Metric) -> Floats:
        training = fit.training
        return metric.scores(training, training.weights)

    def estimate(self, evidence: Evidence) -> Estimates:
        return Estimates(mean_of_defined(evidence.tallies()))


def cross_validate(
    plan: Plan, candidate: Candidate, share: float, scheduler: Scheduler
) -> tuple[float, Estimate, float | None]:
    """The mean training size, the held-out score and the training score."""
    resampling, (subset, _) = plan.folds(KFold.folds), set_aside(plan)
    splits = thinned_splits(subset, resampling, share)
    evaluators: dict[str, Configured[Evaluator]] = {
        "held-out": Configured("held-out score", _HeldOutScore(resampling), {}),
        "training": Configured("training score", _TrainingScore(resampling), {}),
    }
    plan = replace(
        plan.for_selection_only(),
        evaluators=evaluators,
        resamplings=dict.fromkeys(evaluators, resampling),
        criteria={},
        select_by="held-out",
        given_splits=to_positions(splits, subset.dataset.info.positions),
    )
    benchmark = Benchmark(plan, subset, [candidate], Notices())
    benchmark.fit(scheduler, candidate.round)
    (row,) = score_rows(benchmark, [candidate])
    if row.status == "failed":
        raise NotApplicable(f"{row.label} failed: {row.reason}")
    held_out, training = (row.estimate(key, plan.metric_name) for key in evaluators)
    size = np.mean([split.counts(len(subset.dataset)).sum() for split in splits])
    return float(size), held_out, training.value


def thinned_splits(subset: RowSubset, resampling: Resampling, share: float) -> list[Split]:
    try:
        whole = draw_splits(subset, resampling).splits
    except ValueError as error:
        raise NotApplicable(f"Its folds cannot be drawn: {error}") from error
    # In time order, a smaller training part keeps the latest rows.
    preferred = subset.population.order[::-1]
    if not resampling.ordered:
        preferred = derive_rng(subset.key, "learning curve").permutation(preferred)
    return [_thinned(split, share, preferred, subset.population) for split in whole]


def _thinned(split: Split, share: float, preferred: Ints, population: Population) -> Split:
    """The split with only a share of its training rows or groups, taken in `preferred` order."""
    trains = np.zeros(population.unit_count, dtype=bool)
    trains[population.units[split.counts(len(population)) > 0]] = True
    units = preferred[trains[preferred]]
    kept = units[: math.ceil(share * len(units))]
    return Split(train=population.rows_of(kept), test=split.held_out(len(population)))
