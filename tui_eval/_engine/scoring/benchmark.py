"""A benchmark: every candidate fitted on the same splits, with the predictions so far."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from tui_eval._core.kinds.evaluator import Evaluator, has_tally
from tui_eval._core.kinds.metric import require_output, suffices
from tui_eval._core.results.journal import Record
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.support.arrays import Floats, Ints, chunks
from tui_eval._engine.execution.batching import Task, fit_groups, full_fit_tasks, split_tasks
from tui_eval._engine.execution.full_fit import FullFit, score_full_fit
from tui_eval._engine.execution.job import PREDICTIONS, Failure, Outputs, entry_name
from tui_eval._engine.execution.prediction_store import PredictionStore, SpillBuffer
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan.plan import Candidate, Plan
from tui_eval._engine.resampling.draw_splits import draw_split_sets
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval._engine.scoring.held_out import HeldOut, OutOfBag, Pooled
from tui_eval._engine.scoring.threshold_tuning import tune
from tui_eval._host.configured import Configured

_BATCH_CELLS = 1_000_000


class Benchmark:
    def __init__(
        self, plan: Plan, subset: RowSubset, candidates: Sequence[Candidate], notices: Notices
    ) -> None:
        self.plan, self.subset, self.candidates, self.notices = plan, subset, candidates, notices
        shared = draw_split_sets(subset, plan)
        self.split_sets = {key: shared[resampling] for key, resampling in plan.resamplings.items()}
        """Each evaluator's splits, by its key."""
        self.full_fits: dict[Candidate, FullFit] = {}
        self.thresholds = {candidate: self._fixed_threshold(candidate) for candidate in candidates}
        self.dropped: set[Candidate] = set()
        self.members: dict[Candidate, dict[Candidate, float]] = {}
        """By blend: the weight of each member that has one."""
        self.changed: set[Candidate] = set()
        self._distinct_split_sets = list(shared.values())
        self._failures: dict[Candidate, tuple[tuple[int, int], str]] = {}
        self._faults: dict[str, str] = {}
        self._resampled: dict[Hashable, Floats] = {}
        buffer = SpillBuffer()
        self._stores: dict[tuple[Candidate, SplitSet], PredictionStore] = defaultdict(
            lambda: PredictionStore(buffer)
        )

    @property
    def selecting(self) -> SplitSet:
        """The splits of the evaluator that selects."""
        return self.split_sets[self.plan.select_by]

    def cut_to(self, count: int) -> None:
        """Forgets all but the plan's first candidates."""
        self.plan = self.plan.cut_to(count)
        self.candidates = [each for each in self.candidates if each.index < count]
        self.dropped.intersection_update(self.candidates)
        self.changed.intersection_update(self.candidates)
        self.full_fits = {each: fit for each, fit in self.full_fits.items() if each.index < count}

    def fit(self, scheduler: Scheduler, number: int = 0) -> None:
        """Runs every fit that this round's remaining candidates still lack."""
        entrants = (c for c in self.candidates if c.round == number and c.combiner is None)
        standing = [each for each in entrants if each not in self.dropped]
        if self.plan.threshold.sensitivity is not None:
            # Workers score some evaluators as they fit, and need the tuned thresholds for that. So
            # the splits that tune them are fitted first.
            self.fit_splits(scheduler, standing, range(len(self.selecting)))
            self.tune_thresholds(standing)
            for candidate in standing if self._tallying(self.selecting) else ():
                self._stores.pop((candidate, self.selecting), None)
        scheduler.complete(self._tasks(standing), self)

    def fit_splits(
        self, scheduler: Scheduler, candidates: Sequence[Candidate], splits: range
    ) -> None:
        """Fits the candidates on some splits of the evaluator that selects."""
        scheduler.complete(self.tasks_on(candidates, splits), self)

    def tasks_on(self, candidates: Sequence[Candidate], splits: range) -> Iterator[Task]:
        """What the candidates lack of some splits of the evaluator that selects."""
        lacking = (c for c in candidates if self.splits_done(c, self.selecting) < splits.stop)
        for group in fit_groups(lacking):
            yield from split_tasks(self.subset, group, self.selecting, Outputs(), {}, splits)

    def is_standing(self, candidate: Candidate) -> bool:
        return not self.has_failed(candidate) and candidate not in self.dropped

    def tune_thresholds(self, candidates: Iterable[Candidate]) -> None:
        if (sensitivity := self.plan.threshold.sensitivity) is not None:
            tunable = [c for c in candidates if c.index >= 0 and c.traits.output != "labels"]
            for batch in list(self.batches(tunable, self.selecting)):
                thresholds = tune(self.pooled(batch, self.selecting), sensitivity)
                self.thresholds.update(zip(batch, thresholds.tolist(), strict=True))

    def add_predictions(self, candidate: Candidate, split_set: SplitSet, values: Floats) -> None:
        """Stores the held-out predictions of a blend or a scored column, which need no fit."""
        self._stores[candidate, split_set].add(range(len(split_set)), {PREDICTIONS: values})

    def fail(self, candidate: Candidate, reason: str) -> None:
        self._failures[candidate] = ((-1, 0), reason)

    def is_complete(self, candidate: Candidate, split_set: SplitSet | None) -> bool:
        awaits_full_fit = self.plan.fits_all_rows and candidate.combiner is None
        return (candidate in self.full_fits or not awaits_full_fit) and (
            split_set is None or self.splits_done(candidate, split_set) == len(split_set)
        )

    def receive(self, task: Task, candidate: Candidate, result: Record | Failure) -> None:
        self.changed.add(candidate)
        if isinstance(result, Failure):
            failure = (self._place(task), result.reason)
            self._failures[candidate] = min(failure, self._failures.get(candidate, failure))
        elif task.split_set is None:
            values = result[PREDICTIONS][np.newaxis]
            predictions = self._predictions([candidate], np.s_[:], values).at(0)
            self.full_fits[candidate] = score_full_fit(
                result, candidate, predictions, self.plan, self.notices
            )
        else:
            self._stores[candidate, task.split_set].add(task.block, result)

    def receive_fault(self, entry: str, failure: Failure) -> None:
        self._faults[entry] = min(failure.reason, self._faults.get(entry, failure.reason))

    def still_needs(self, task: Task) -> bool:
        """Whether the task could still change a result.

        A failed candidate still needs its earlier splits: the earliest failure is the one reported,
        whichever worker finishes first.
        """
        failures = (self._failures.get(candidate) for candidate in task.candidates)
        return any(failure is None or self._place(task) < failure[0] for failure in failures)

    def has_failed(self, candidate: Candidate) -> bool:
        return candidate in self._failures

    def failure(self, candidate: Candidate) -> str:
        return self._failures[candidate][1]

    def sound_full_fits(self) -> list[tuple[Candidate, FullFit]]:
        """The plan's candidates that were fitted on all rows and have not failed, with that fit."""
        fitted = (each for each in self.plan.candidates if each in self.full_fits)
        return [(each, self.full_fits[each]) for each in fitted if not self.has_failed(each)]

    def splits_done(self, candidate: Candidate, split_set: SplitSet) -> int:
        return self._stores[candidate, split_set].splits_done

    def progress(self, candidate: Candidate) -> tuple[int, int]:
        """Splits done, and splits in all."""
        done = sum(
            self.splits_done(candidate, split_set) for split_set in self._distinct_split_sets
        )
        return done, sum(map(len, self._distinct_split_sets))

    def batches(
        self, candidates: Iterable[Candidate], split_set: SplitSet | None
    ) -> Iterator[list[Candidate]]:
        """The candidates that neither failed nor were dropped, in batches to score at once."""
        alike: dict[tuple[Any, ...], list[Candidate]] = defaultdict(list)
        for each in candidates:
            if self.is_standing(each):
                done = split_set and self.splits_done(each, split_set)
                key = (
                    done,
                    each.traits.output,
                    self.thresholds[each] is None,
                    each in self.full_fits,
                    each.combiner is None,
                )
                alike[key].append(each)
        cells = len(self.subset.dataset)
        if split_set is not None:
            cells = max(
                cells, len(split_set) if split_set.overlapping else len(split_set.tested_rows)
            )
        for group in alike.values():
            yield from (group[run] for run in chunks(len(group), cells, _BATCH_CELLS))

    def held_out(
        self,
        batch: Sequence[Candidate],
        split_set: SplitSet,
        metric_name: str,
        splits: int | None = None,
    ) -> HeldOut:
        """The batch's held-out results under its first `splits` splits, or under all so far.

        Raises `NotApplicable` where the metric needs more than these models predict.
        """
        metric, dataset = self.plan.metrics[metric_name].instance, self.subset.dataset
        require_output(batch[0].traits.output, metric, len(dataset.classes))
        common: dict[str, Any] = {
            "split_set": split_set,
            "splits_done": splits or self.splits_done(batch[0], split_set),
            "metric": metric,
            "positive": dataset.positive,
        }
        if split_set.overlapping:
            return OutOfBag(
                **common, entry=lambda what: self.entry(batch, split_set, metric_name, what)
            )
        remember = partial(
            self._remember, [(each, split_set, metric_name, splits) for each in batch]
        )
        return Pooled(
            **common, predictions=self.pooled(batch, split_set, splits), remember=remember
        )

    @contextlib.contextmanager
    def previewing(self) -> Iterator[None]:
        """Whatever is scored inside, on a partial table, leaves no trace in the result."""
        kept, self.notices = self.notices, Notices()
        yield
        self.notices = kept
        self._resampled.clear()

    def pooled(
        self, batch: Sequence[Candidate], split_set: SplitSet, splits: int | None = None
    ) -> Predictions:
        rows = None if splits is None else split_set.offsets[splits]
        values = np.stack([self._stores[each, split_set][PREDICTIONS][:rows] for each in batch])
        return self._predictions(batch, split_set.tested_rows[: values.shape[1]], values)

    def entry(
        self,
        batch: Sequence[Candidate],
        split_set: SplitSet,
        metric: str,
        what: str | Configured[Evaluator],
    ) -> Floats:
        """An array of scores or tallies that the workers computed as they fitted."""
        named = self.plan.metrics[metric]
        if reason := self._faults.get(entry_name(named, "held-out")):
            raise self.notices.fault(named, reason)
        if not isinstance(what, str) and (reason := self._faults.get(entry_name(named, what))):
            raise self.notices.fault(what, reason)
        return np.stack([self._stores[each, split_set][entry_name(named, what)] for each in batch])

    def _predictions(
        self, batch: Sequence[Candidate], rows: Ints | slice, values: Floats
    ) -> Predictions:
        thresholds = [self.thresholds[candidate] for candidate in batch]
        threshold = None if thresholds[0] is None else np.array(thresholds)
        return self.subset.dataset.paired(rows, values, threshold)

    def _remember(self, keys: Sequence[Hashable], compute: Callable[[], Floats]) -> Floats:
        if not all(key in self._resampled for key in keys):
            self._resampled.update(zip(keys, compute(), strict=True))
        return np.stack([self._resampled[key] for key in keys])

    def _place(self, task: Task) -> tuple[int, int]:
        split_sets = [None, *self._distinct_split_sets]
        return split_sets.index(task.split_set), task.block.start

    def _fixed_threshold(self, candidate: Candidate) -> float | None:
        if self.subset.dataset.positive is None:
            return None
        if candidate.index < 0:
            return self.plan.costs.break_even if self.plan.costs else None
        return self.plan.threshold.fixed_for(candidate.traits.output)

    def _tallying(self, split_set: SplitSet) -> tuple[Configured[Evaluator], ...]:
        on_splits = (
            self.plan.evaluators[key] for key, own in self.split_sets.items() if own is split_set
        )
        return tuple(evaluator for evaluator in on_splits if has_tally(evaluator.instance))

    def _tasks(self, candidates: Sequence[Candidate]) -> Iterator[Task]:
        for group in fit_groups(candidates):
            output, is_regression = group[0].traits.output, not self.subset.dataset.classes
            metrics = self.plan.metrics.values()
            usable = tuple(m for m in metrics if is_regression or suffices(output, m.instance))
            if self.plan.fits_all_rows:
                yield from full_fit_tasks(self.subset, group)
            for split_set in self._distinct_split_sets:
                outputs = Outputs(
                    overlapping=split_set.overlapping,
                    metrics=usable,
                    tallying=self._tallying(split_set),
                )
                if unfitted := [c for c in group if not self.splits_done(c, split_set)]:
                    yield from split_tasks(
                        self.subset, unfitted, split_set, outputs, self.thresholds
                    )
