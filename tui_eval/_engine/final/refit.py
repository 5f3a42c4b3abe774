"""Fitting one chosen candidate: on all rows, or under splits that took no part in the choice."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.preprocessing import prepare
from tui_eval._core.models.fitting import encoding_for, fit_model
from tui_eval._core.models.new_levels import level_shares
from tui_eval._core.models.winner import FittedWinner
from tui_eval._core.results.journal import Record
from tui_eval._core.results.result import CandidateResult
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.support.arrays import Ints
from tui_eval._core.support.capture import silenced
from tui_eval._core.support.errors import NoAnswer, describe
from tui_eval._engine.execution.batching import Task, full_fit_seed, split_tasks
from tui_eval._engine.execution.job import PREDICTIONS, Failure, Outputs
from tui_eval._engine.execution.prediction_store import PredictionStore, SpillBuffer
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.execution.workers.threads import one_thread
from tui_eval._engine.plan.blends import fittable
from tui_eval._engine.plan.plan import Candidate, Plan
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import RowSubset

# The test file, the saved model and Python's `winner` all need the same fit.
_refits: WeakKeyDictionary[Plan, dict[Hashable, FittedWinner]] = WeakKeyDictionary()


def refit(plan: Plan, row: CandidateResult) -> FittedWinner:
    """A row of the table as a model fitted on every row of the data."""
    known, key = _refits.setdefault(plan, {}), (row.index, row.threshold, row.members)
    if key not in known:
        seed = full_fit_seed(RowSubset(plan.dataset, plan.study.seed))
        known[key] = fit_on(plan, row, plan.dataset, np.ones(len(plan.dataset), np.intp), seed)
    return known[key]


def fit_on(
    plan: Plan, row: CandidateResult, dataset: Dataset, counts: Ints, seed: int
) -> FittedWinner:
    """Fitted on the training part in which each row occurs `counts` times."""
    candidate = fittable(plan, row)
    try:
        with one_thread(), silenced():
            encoding = encoding_for([candidate.family.instance])
            rows, preprocessing = prepare(dataset, counts, seed, encoding, for_new_rows=True)
            model = fit_model(candidate.family.instance, rows)
    except Exception as error:
        raise NoAnswer(f"{row.label} could not be refitted: {describe(error)}") from error
    return FittedWinner(
        label=row.label,
        features=dataset.features,
        target=dataset.target,
        classes=dataset.classes,
        positive=dataset.positive,
        output=candidate.traits.output,
        threshold=row.threshold,
        lowest=np.fmin.reduce(dataset.x, axis=0),
        highest=np.fmax.reduce(dataset.x, axis=0),
        preprocessing=preprocessing,
        model=model,
        non_negative=dataset.non_negative,
        level_shares=level_shares(dataset.x, dataset.features, counts),
    )


def predict_held_out(
    scheduler: Scheduler,
    subset: RowSubset,
    candidate: Candidate,
    threshold: float | None,
    split_set: SplitSet,
) -> Predictions:
    """Predictions in the order of `split_set.tested_rows`. Raises `NoAnswer` if a fit fails."""
    collector = _Collector()
    scheduler.complete(split_tasks(subset, [candidate], split_set, Outputs(), {}), collector)
    if collector.failures:
        raise NoAnswer(f"{candidate.family.label} failed: {min(collector.failures)[1]}")
    rows, values = split_set.tested_rows, collector.store[PREDICTIONS]
    return subset.dataset.paired(rows, values, None if threshold is None else np.array(threshold))


@dataclass
class _Collector:
    store: PredictionStore = field(default_factory=lambda: PredictionStore(SpillBuffer()))
    failures: list[tuple[int, str]] = field(default_factory=list)

    def receive(self, task: Task, candidate: Candidate, result: Record | Failure) -> None:
        if isinstance(result, Failure):
            self.failures.append((task.block.start, result.reason))
        else:
            self.store.add(task.block, result)

    def receive_fault(self, entry: str, failure: Failure) -> None:
        """Nothing is scored here, so no metric or evaluator can fail."""

    def still_needs(self, task: Task) -> bool:
        return all(task.block.start < start for start, _ in self.failures)
