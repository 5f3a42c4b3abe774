"""Fitting one chosen candidate: on all rows, or under splits that took no part in the choice."""

from __future__ import annotations

import contextlib
import pickle
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from tui_eval._core.data.preprocessing import Preprocessing, prepare
from tui_eval._core.data.rows import Rows
from tui_eval._core.kinds.family import Family
from tui_eval._core.models.blend import Blend, BlendModel
from tui_eval._core.models.fitting import FittedModel, encoding_for, fit_model
from tui_eval._core.models.new_levels import level_shares
from tui_eval._core.models.winner import FittedWinner
from tui_eval._core.results.journal import Record
from tui_eval._core.results.result import CandidateResult
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.support.arrays import Ints
from tui_eval._core.support.capture import silenced
from tui_eval._core.support.errors import NoAnswer, describe
from tui_eval._engine.execution.batching import Task, full_fit_seed, split_tasks
from tui_eval._engine.execution.job import PREDICTIONS, Failure, ModelJob, Outputs
from tui_eval._engine.execution.prediction_store import PredictionStore, SpillBuffer
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.execution.workers.threads import one_thread
from tui_eval._engine.plan.blends import fittable
from tui_eval._engine.plan.plan import Candidate, Plan
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import RowSubset

# The test file, the saved model and Python's `winner` all need the same fit.
_refits: WeakKeyDictionary[Plan, dict[Hashable, FittedWinner]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class TrainingPart:
    subset: RowSubset
    counts: Ints
    """How often each of its rows occurs."""
    seed: int


def refit(plan: Plan, row: CandidateResult, scheduler: Scheduler | None = None) -> FittedWinner:
    """A row of the table as a model fitted on every row of the data."""
    known, key = _refits.setdefault(plan, {}), (row.index, row.threshold, row.members)
    if key not in known:
        whole = RowSubset(plan.dataset, plan.study.seed)
        part = TrainingPart(whole, np.ones(len(plan.dataset), np.intp), full_fit_seed(whole))
        (known[key],) = fit_on(plan, row, [part], scheduler)
    return known[key]


def fit_on(
    plan: Plan, row: CandidateResult, parts: Sequence[TrainingPart], scheduler: Scheduler | None
) -> list[FittedWinner]:
    """Fitted on each part. The parts, and a blend's members, are shared among any workers."""
    candidate = fittable(plan, row)
    family = candidate.family.instance
    members = family.members if isinstance(family, Blend) else (family,)
    encoding = encoding_for([family])
    # The costliest members come last, and should start first.
    jobs = {
        (part, place): ModelJob(
            rows=part.subset.rows,
            counts=part.counts,
            seed=part.seed,
            encoding=encoding,
            family=members[place],
        )
        for place in reversed(range(len(members)))
        for part in parts
    }
    pickled = {}
    if scheduler and len(jobs) > 1 and scheduler.dispatcher.workers.capacity() > 1:
        pickled = dict(zip(jobs, (o.model for o in scheduler.outcomes(jobs.values())), strict=True))

    def fitted(part: TrainingPart) -> FittedWinner:
        if scheduler:
            scheduler.check_cancelled()
        try:
            with one_thread(), silenced():
                rows, preprocessing = prepare(
                    part.subset.dataset, part.counts, part.seed, encoding, for_new_rows=True
                )
                sent = [pickled.get((part, place)) for place in range(len(members))]
                model = _received(family, sent, rows) or fit_model(family, rows)
        except Exception as error:
            raise NoAnswer(f"{row.label} could not be refitted: {describe(error)}") from error
        return _winner(row, candidate, part, preprocessing, model)

    return [fitted(part) for part in parts]


def _received(family: Family, sent: Sequence[bytes | None], rows: Rows) -> FittedModel | None:
    """The model that the workers fitted. `None` where a fit failed or could not be sent back."""
    with contextlib.suppress(Exception):
        if all(sent):
            models: tuple[FittedModel, ...] = tuple(pickle.loads(each) for each in sent if each)
            if not isinstance(family, Blend):
                return models[0]
            return FittedModel(
                BlendModel(models, family.weights, family.non_negative), rows.classes
            )
    return None


def _winner(
    row: CandidateResult,
    candidate: Candidate,
    part: TrainingPart,
    preprocessing: Preprocessing,
    model: FittedModel,
) -> FittedWinner:
    dataset, counts = part.subset.dataset, part.counts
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
