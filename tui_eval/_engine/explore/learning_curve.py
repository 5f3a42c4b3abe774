"""Would more rows help? One candidate's score against the number of rows that it trains on.

Every size is tested on the same rows, and each training part holds the smaller ones, so that the
curve's shape is not the luck of the splits.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.arrays import Floats, Ints
from tui_eval._core.errors import NoAnswer, as_input_error
from tui_eval._core.kinds.evaluator import (
    CROSS_VALIDATION_INFLATION,
    Estimates,
    Evaluator,
    Evidence,
    Fit,
)
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.seeds import derive_rng
from tui_eval._core.splits import Population, Resampling, Split
from tui_eval._engine.explore.findings import LearningPoint
from tui_eval._engine.explore.variant import Runner, without_final
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.given_splits import to_positions
from tui_eval._engine.resampling.subset import Subset
from tui_eval._engine.scoring.held_out import mean_of_defined
from tui_eval._host.specs import Configured

_SHARES = (0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0)
_FOLDS = 10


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
        return metric.scores(fit.training)

    def estimate(self, evidence: Evidence) -> Estimates:
        return Estimates(mean_of_defined(evidence.tallies()))


def learning_curve(plan: Plan, candidate: int, run: Runner) -> Iterator[LearningPoint]:
    """From few rows to all. A size at which the candidate cannot be fitted is left out."""
    resampling = plan.folds(_FOLDS)
    evaluators: dict[str, Configured[Evaluator]] = {
        "held-out": Configured("held-out score", _HeldOutScore(resampling), {}),
        "training": Configured("training score", _TrainingScore(resampling), {}),
    }
    plan = replace(
        without_final(plan).for_selection_only(),
        candidates=(replace(plan.candidates[candidate], index=0),),
        evaluators=evaluators,
        resamplings=dict.fromkeys(evaluators, resampling),
        criteria={},
        select_by="held-out",
    )
    subset = Subset(plan.dataset, plan.study.seed)
    with as_input_error("evaluators", "The learning curve"):
        whole = subset.draw(resampling).splits
    population = subset.population
    # A forecast that has fewer rows keeps the latest.
    preferred = population.order[::-1]
    if not resampling.ordered:
        preferred = derive_rng(subset.key, "learning curve").permutation(preferred)
    sizes = set()
    for share in _SHARES:
        splits = [_thinned(split, share, preferred, population) for split in whole]
        rows = float(np.mean([split.counts(len(population)).sum() for split in splits]))
        if rows in sizes:
            continue
        sizes.add(rows)
        try:
            result = run(replace(plan, given_splits=to_positions(splits, plan.dataset.positions)))
        except NoAnswer:
            if share == _SHARES[-1]:
                raise
            continue
        held_out, training = (
            result.candidates[0].estimate(e, plan.metric_name) for e in evaluators
        )
        yield LearningPoint(rows=rows, held_out=held_out, training=training.value)


def _thinned(split: Split, share: float, preferred: Ints, population: Population) -> Split:
    """Keeps groups whole."""
    trains = np.zeros(population.unit_count, dtype=bool)
    trains[population.units[split.counts(len(population)) > 0]] = True
    units = preferred[trains[preferred]]
    kept = units[: math.ceil(share * len(units))]
    return Split(train=population.rows_of(kept), test=split.held_out(len(population)))
