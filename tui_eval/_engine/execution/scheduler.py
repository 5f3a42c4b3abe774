"""The scheduler: it takes tasks from the journal or sends them to workers, and retries."""

from __future__ import annotations

import contextlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from tui_eval._core.results.events import Event
from tui_eval._core.results.journal import Journal, Record
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import Cancelled
from tui_eval._engine.eta import Eta
from tui_eval._engine.execution.batching import Task, has_fast_route
from tui_eval._engine.execution.dispatch import Attempt, Dispatcher
from tui_eval._engine.execution.job import Failure, ModelJob, Outcome
from tui_eval._engine.execution.workers.choice import open_workers
from tui_eval._engine.execution.workers.threads import one_thread
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan.plan import Candidate, Plan
from tui_eval._engine.plan.size_limits import fits_by_grid
from tui_eval._engine.progress import ProgressReporter


class Recipient(Protocol):
    """What takes the results of tasks, such as a benchmark."""

    def receive(self, task: Task, candidate: Candidate, result: Record | Failure) -> None: ...

    def receive_fault(self, entry: str, failure: Failure) -> None: ...

    def still_needs(self, task: Task) -> bool: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Scheduler:
    dispatcher: Dispatcher
    journal: Journal | None
    eta: Eta
    notices: Notices
    cancel: Callable[[], bool]
    progress: ProgressReporter

    def complete(self, tasks: Iterable[Task], recipient: Recipient) -> None:
        """Runs the tasks that the journal lacks, and hands every result to `recipient`.

        The grid that has had the least time goes next, so cheap grids finish first.
        """
        queues: dict[int, deque[Task]] = defaultdict(deque)
        awaited: dict[Attempt, Task] = {}
        dispatcher, spent = self.dispatcher, Counter[int]()
        for task in tasks:
            self.check_cancelled()
            if missing := self._not_in_journal(task, recipient):
                if early := dispatcher.claim(missing):
                    awaited[early] = missing
                else:
                    queues[task.grid].append(missing)
        while any(queues.values()) or awaited:
            self.check_cancelled()
            while any(queues.values()) and dispatcher.has_room():
                waiting = (grid for grid, queue in queues.items() if queue)
                task = queues[min(waiting, key=spent.__getitem__)].popleft()
                if recipient.still_needs(task):
                    awaited[dispatcher.start(task.job(), task.candidates)] = task
                else:
                    self.eta.count(task.grid, len(task.candidates) * len(task.block))
            if not any(attempt.outcome for attempt in awaited):
                dispatcher.fill()
                dispatcher.wait()
            for attempt in [each for each in awaited if each.outcome]:
                task = awaited.pop(attempt)
                if outcome := attempt.outcome_for(task.candidates):
                    spent[task.grid] += round(outcome.seconds * 1e6)
                    queues[task.grid].extendleft(reversed(self._settle(task, outcome, recipient)))
                else:
                    queues[task.grid].appendleft(task)
            self.progress.report(dispatcher.workers.capacity())

    def expect(self, tasks: Iterable[Task], is_standing: Callable[[Candidate], bool]) -> None:
        """Lets idle workers start on tasks that `complete` will probably be given."""
        journal = self.journal
        new = (task for task in tasks if journal is None or not journal.read(task.journal_keys()))
        self.dispatcher.expect(new, is_standing)

    def outcomes(self, jobs: Iterable[ModelJob]) -> list[Outcome]:
        """Runs jobs that no journal keeps, in their order."""
        dispatcher, waiting = self.dispatcher, deque(jobs)
        attempts: list[Attempt] = []
        while waiting or not all(attempt.outcome for attempt in attempts):
            self.check_cancelled()
            while waiting and dispatcher.has_room():
                attempts.append(dispatcher.start(waiting.popleft()))
            dispatcher.wait()
            self.progress.report(dispatcher.workers.capacity())
        return [attempt.outcome for attempt in attempts if attempt.outcome]

    def check_cancelled(self) -> None:
        if self.cancel():
            raise Cancelled

    def _not_in_journal(self, task: Task, recipient: Recipient) -> Task | None:
        if self.journal is None:
            return task
        keys, names = task.journal_keys(), task.outputs.names()
        found = self.journal.read(keys)
        missing = []
        for candidate, key in zip(task.candidates, keys, strict=True):
            if key in found and names <= found[key].keys():
                recipient.receive(task, candidate, found[key])
                self.eta.count(task.grid, len(task.block), reused=True)
            else:
                missing.append(candidate)
        return replace(task, candidates=missing) if missing else None

    def _settle(self, task: Task, outcome: Outcome, recipient: Recipient) -> list[Task]:
        """Records the outcome. If the job failed, returns smaller tasks that isolate the cause."""
        self.notices.printed(task.candidates[0].family, outcome.printed)
        for method in task.outputs.methods:
            self.notices.printed(method, outcome.printed_by_method.get(method.name, ""))
        results = outcome.results
        if isinstance(results, Failure):
            self.notices.show_traceback(results.traceback)
            if retries := _retries(task):
                return retries
            results = [results]
        fits = len(task.candidates) * len(task.block)
        self.eta.count(task.grid, fits)
        self.eta.time(task.grid, fits, outcome.seconds, on_all_rows=task.split_set is None)
        if self.journal is not None and not outcome.faults:
            keyed = zip(task.journal_keys(), results, strict=True)
            self.journal.write({key: r for key, r in keyed if not isinstance(r, Failure)})
        for entry, failure in outcome.faults.items():
            self.notices.show_traceback(failure.traceback)
            recipient.receive_fault(entry, failure)
        for candidate, result in zip(task.candidates, results, strict=True):
            recipient.receive(task, candidate, result)
        return []


@contextlib.contextmanager
def open_scheduler(
    plan: Plan,
    compute: Compute,
    journal: Journal | None,
    on_event: Callable[[Event], None],
    live: bool,
    cancel: Callable[[], bool],
) -> Iterator[Scheduler]:
    """Opens a scheduler and its workers, and limits this process to one thread meanwhile."""
    eta = Eta(fits_by_grid(plan), resamples=bool(plan.resamplings))
    progress = ProgressReporter(on_event, eta, live=live)
    with (
        one_thread(),
        np.errstate(all="ignore"),
        contextlib.closing(open_workers(plan, compute, eta)) as workers,
    ):
        yield Scheduler(
            dispatcher=Dispatcher(workers),
            journal=journal,
            eta=eta,
            notices=Notices(plan.metrics.values(), debug=compute.debug),
            cancel=cancel,
            progress=progress,
        )
        progress.finish()


def _retries(task: Task) -> list[Task]:
    if half := len(task.candidates) // 2:
        halves = task.candidates[:half], task.candidates[half:]
        return [replace(task, candidates=each) for each in halves]
    if has_fast_route(task.candidates[0]) and not task.plainly:
        return [replace(task, plainly=True)]
    return []
