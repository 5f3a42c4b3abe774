"""Candidates fitted on one scope's splits, and all that is known of them so far."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from tui_eval._core.arrays import Floats, Targets, chunks, read_only
from tui_eval._core.journal import Record
from tui_eval._core.kinds.evaluator import Evaluator, has_tally
from tui_eval._core.predictions import Predictions
from tui_eval._engine.all_rows import AllRowsFit, digest
from tui_eval._engine.draw import Draw
from tui_eval._engine.evidence import require_output, suffices
from tui_eval._engine.held_out import HeldOut, OutOfBag, Pooled
from tui_eval._engine.ledger import Ledger, Shelf
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan import Candidate, Plan
from tui_eval._engine.scheduler import Scheduler
from tui_eval._engine.scope import Scope
from tui_eval._engine.tasks import Task, all_rows_tasks, kin, split_tasks
from tui_eval._engine.threshold import tune
from tui_eval._engine.unit import PREDICTIONS, Failure, Wanted, entry_name
from tui_eval._host.specs import Configured

_BATCH_CELLS = 1_000_000


class Trial:
    def __init__(
        self, plan: Plan, scope: Scope, candidates: Sequence[Candidate], notices: Notices
    ) -> None:
        self.plan, self.scope, self.candidates, self.notices = plan, scope, candidates, notices
        shared = scope.draws(plan)
        self.draws = {key: shared[resampling] for key, resampling in plan.resamplings.items()}
        """By evaluator."""
        self.all_rows: dict[Candidate, AllRowsFit] = {}
        self.thresholds = {candidate: self._fixed_threshold(candidate) for candidate in candidates}
        self.changed: set[Candidate] = set()
        self._distinct_draws = list(shared.values())
        self._failures: dict[Candidate, tuple[tuple[int, int], str]] = {}
        self._faults: dict[str, str] = {}
        self._resampled: dict[Hashable, Floats] = {}
        shelf = Shelf()
        self._ledgers: dict[tuple[Candidate, Draw], Ledger] = defaultdict(lambda: Ledger(shelf))

    def fit(self, scheduler: Scheduler) -> None:
        if self.plan.threshold.sensitivity is None:
            scheduler.complete(self._tasks([None, *self._distinct_draws]), self)
            return
        # Whatever is scored as it is fitted must wait for the tuned thresholds.
        selecting = self.draws[self.plan.select_by]
        scheduler.complete(self._tasks([selecting], tallies=False), self)
        self._tune_thresholds(selecting, self.plan.threshold.sensitivity)
        later = [draw for draw in self._distinct_draws if draw is not selecting]
        if self._tallying(selecting):
            later.append(selecting)
            for candidate in self.candidates:
                self._ledgers.pop((candidate, selecting), None)
        scheduler.complete(self._tasks([None, *later]), self)

    def receive(self, task: Task, candidate: Candidate, result: Record | Failure) -> None:
        self.changed.add(candidate)
        if isinstance(result, Failure):
            failure = (self._place(task), result.reason)
            self._failures[candidate] = min(failure, self._failures.get(candidate, failure))
        elif task.draw is None:
            values = result[PREDICTIONS][np.newaxis]
            predictions = self._predictions([candidate], self.scope.dataset.y, values).at(0)
            self.all_rows[candidate] = digest(
                result, candidate, predictions, self.plan, self.notices
            )
        else:
            self._ledgers[candidate, task.draw].add(task.block, result)

    def receive_fault(self, entry: str, failure: Failure) -> None:
        self._faults[entry] = min(failure.reason, self._faults.get(entry, failure.reason))

    def still_needs(self, task: Task) -> bool:
        """The earliest failure is the one reported, whichever came to light first."""
        failures = (self._failures.get(candidate) for candidate in task.candidates)
        return any(failure is None or self._place(task) < failure[0] for failure in failures)

    def has_failed(self, candidate: Candidate) -> bool:
        return candidate in self._failures

    def failure(self, candidate: Candidate) -> str:
        return self._failures[candidate][1]

    def splits_done(self, candidate: Candidate, draw: Draw) -> int:
        return self._ledgers[candidate, draw].splits_done

    def progress(self, candidate: Candidate) -> tuple[int, int]:
        """Splits done, and splits in all."""
        done = sum(self.splits_done(candidate, draw) for draw in self._distinct_draws)
        return done, sum(map(len, self._distinct_draws))

    def batches(
        self, candidates: Iterable[Candidate], draw: Draw | None
    ) -> Iterator[list[Candidate]]:
        """The sound ones, in groups that are alike and few enough to be scored at once."""
        alike: dict[tuple[Any, ...], list[Candidate]] = defaultdict(list)
        for each in candidates:
            if not self.has_failed(each):
                done = draw and self.splits_done(each, draw)
                key = (
                    done,
                    each.traits.output,
                    self.thresholds[each] is None,
                    each in self.all_rows,
                )
                alike[key].append(each)
        cells = len(self.scope.dataset)
        if draw is not None:
            cells = max(cells, len(draw) if draw.overlapping else len(draw.tested_rows))
        for group in alike.values():
            yield from (group[run] for run in chunks(len(group), cells, _BATCH_CELLS))

    def held_out(self, batch: Sequence[Candidate], draw: Draw, metric_name: str) -> HeldOut:
        """Raises `NotApplicable` where the metric cannot score this batch."""
        metric, dataset = self.plan.metrics[metric_name].instance, self.scope.dataset
        require_output(batch[0].traits.output, metric, len(dataset.classes))
        common: dict[str, Any] = {
            "draw": draw,
            "splits_done": self.splits_done(batch[0], draw),
            "metric": metric,
            "positive": dataset.positive,
        }
        if draw.overlapping:
            return OutOfBag(**common, entry=lambda what: self.entry(batch, draw, metric_name, what))
        remember = partial(self._remember, [(each, draw, metric_name) for each in batch])
        return Pooled(**common, predictions=self.pooled(batch, draw), remember=remember)

    @contextlib.contextmanager
    def previewing(self) -> Iterator[None]:
        """Whatever is scored inside, on a partial table, leaves no trace in the result."""
        with self.notices.discarded():
            yield
        self._resampled.clear()

    def pooled(self, batch: Sequence[Candidate], draw: Draw) -> Predictions:
        values = np.stack([self._ledgers[candidate, draw][PREDICTIONS] for candidate in batch])
        truth = self.scope.dataset.y[draw.tested_rows[: values.shape[1]]]
        return self._predictions(batch, truth, values)

    def entry(
        self, batch: Sequence[Candidate], draw: Draw, metric: str, what: str | Configured[Evaluator]
    ) -> Floats:
        """An array that was scored as the splits were fitted."""
        named = self.plan.metrics[metric]
        watched, culprit = ("held-out", named) if isinstance(what, str) else (what, what)
        if reason := self._faults.get(entry_name(named, watched)):
            raise self.notices.fault(culprit, reason)
        return np.stack([self._ledgers[each, draw][entry_name(named, what)] for each in batch])

    def _predictions(
        self, batch: Sequence[Candidate], truth: Targets, values: Floats
    ) -> Predictions:
        thresholds = [self.thresholds[candidate] for candidate in batch]
        return Predictions(
            truth=read_only(truth),
            values=read_only(values),
            classes=len(self.scope.dataset.classes),
            positive=self.scope.dataset.positive,
            threshold=None if thresholds[0] is None else np.array(thresholds),
        )

    def _remember(self, keys: Sequence[Hashable], compute: Callable[[], Floats]) -> Floats:
        if not all(key in self._resampled for key in keys):
            self._resampled.update(zip(keys, compute(), strict=True))
        return np.stack([self._resampled[key] for key in keys])

    def _place(self, task: Task) -> tuple[int, int]:
        return -1 if task.draw is None else self._distinct_draws.index(task.draw), task.block.start

    def _fixed_threshold(self, candidate: Candidate) -> float | None:
        if self.scope.dataset.positive is None or candidate.index < 0:
            return None
        return self.plan.threshold.fixed_for(candidate.traits.output)

    def _tune_thresholds(self, draw: Draw, sensitivity: float) -> None:
        tunable = [c for c in self.candidates if c.index >= 0 and c.traits.output != "labels"]
        for batch in list(self.batches(tunable, draw)):
            thresholds = tune(self.pooled(batch, draw), sensitivity)
            self.thresholds.update(zip(batch, thresholds.tolist(), strict=True))

    def _tallying(self, draw: Draw) -> tuple[Configured[Evaluator], ...]:
        on_draw = (self.plan.evaluators[key] for key, own in self.draws.items() if own is draw)
        return tuple(evaluator for evaluator in on_draw if has_tally(evaluator.instance))

    def _tasks(self, draws: Sequence[Draw | None], *, tallies: bool = True) -> Iterator[Task]:
        for group in kin(self.candidates):
            output, is_regression = group[0].traits.output, not self.scope.dataset.classes
            metrics = self.plan.metrics.values()
            usable = tuple(m for m in metrics if is_regression or suffices(output, m.instance))
            for draw in draws:
                if draw is None:
                    yield from all_rows_tasks(self.scope, group)
                    continue
                tallying = self._tallying(draw) if tallies else ()
                wanted = Wanted(overlapping=draw.overlapping, metrics=usable, tallying=tallying)
                yield from split_tasks(self.scope, group, draw, wanted, self.thresholds)
