"""Sending jobs to workers, and giving idle ones the tasks that are expected next.

A task that starts early counts only once the run asks for it, and only if it gives the very numbers
that the run would have got without it. So the result is the same with any number of workers.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace

from tui_eval._engine.execution.batching import Task
from tui_eval._engine.execution.job import Failure, Job, ModelJob, Outcome
from tui_eval._engine.execution.workers import Workers
from tui_eval._engine.plan.plan import Candidate

_POLL_SECONDS = 0.1
# Ending a job costs its worker's restart, so a job is first given about as long to finish.
_SECONDS_OF_GRACE = 1.0
# Outcomes that came early wait in memory.
_MOST_EARLY_TASKS_FOR_A_WORKER = 32


@dataclass(eq=False)
class Attempt:
    """A job that was sent to a worker."""

    candidates: Sequence[Candidate] = ()
    outcome: Outcome | None = None
    unwanted_since: float | None = None

    def serves(self, wanted: Sequence[Candidate]) -> bool:
        """Whether it predicts these candidates just as a job for them alone would."""
        if list(wanted) == list(self.candidates):
            return True
        are_invariant = all(each.family.instance.grid_invariant for each in self.candidates)
        return bool(wanted) and are_invariant and set(wanted) <= set(self.candidates)

    def outcome_for(self, wanted: Sequence[Candidate]) -> Outcome | None:
        """`None` where the job failed or printed, and another candidate may have been the cause."""
        outcome = self.outcome
        assert outcome is not None
        if len(wanted) == len(self.candidates):
            return outcome
        if isinstance(outcome.results, Failure) or outcome.printed:
            return None
        results = dict(zip(self.candidates, outcome.results, strict=True))
        return replace(outcome, results=[results[each] for each in wanted])


class Dispatcher:
    def __init__(self, workers: Workers) -> None:
        self.workers = workers
        self._busy: dict[Future[Outcome], Attempt] = {}
        self._early: dict[Attempt, Hashable] = {}
        self._expected: Iterator[Task] = iter(())

    def has_room(self) -> bool:
        return len(self._busy) < self.workers.capacity()

    def start(self, job: Job | ModelJob, candidates: Sequence[Candidate] = ()) -> Attempt:
        attempt = self._busy[self.workers.submit(job)] = Attempt(candidates)
        return attempt

    def expect(self, tasks: Iterable[Task], is_standing: Callable[[Candidate], bool]) -> None:
        """Idle workers take these tasks in their order, in place of those expected before."""
        self._expected = iter(tasks)
        for attempt in list(self._early):
            if not attempt.serves([*filter(is_standing, attempt.candidates)]):
                del self._early[attempt]
                attempt.unwanted_since = time.monotonic()

    def expect_nothing(self) -> None:
        self.expect((), lambda candidate: False)

    def claim(self, task: Task) -> Attempt | None:
        """The task's attempt, if it was started early."""
        if attempt := self._started_early(task):
            del self._early[attempt]
        return attempt

    def fill(self) -> None:
        """Starts expected tasks. One worker gains nothing by that."""
        capacity = self.workers.capacity()
        most = _MOST_EARLY_TASKS_FOR_A_WORKER * capacity if capacity > 1 else 0
        while self.has_room() and len(self._early) < most and (task := next(self._expected, None)):
            if not self._started_early(task):
                self._early[self.start(task.job(), task.candidates)] = _place(task)

    def wait(self) -> None:
        """Until a job ends, or for a moment. Jobs that are no longer wanted are ended."""
        for future in wait(self._busy, _POLL_SECONDS, FIRST_COMPLETED).done:
            self._busy.pop(future).outcome = self.workers.outcome(future)
        for future, attempt in list(self._busy.items()):
            since = attempt.unwanted_since
            if since is not None and time.monotonic() - since > _SECONDS_OF_GRACE:
                self._end(future)

    def abandon(self) -> None:
        """Gives up all jobs under way."""
        self.expect_nothing()
        for future in list(self._busy):
            self._end(future)

    def _end(self, future: Future[Outcome]) -> None:
        del self._busy[future]
        self.workers.abandon(future)

    def _started_early(self, task: Task) -> Attempt | None:
        place = _place(task)
        alike = (attempt for attempt, own in self._early.items() if own == place)
        return next((attempt for attempt in alike if attempt.serves(task.candidates)), None)


def _place(task: Task) -> Hashable:
    """All that a task's numbers depend on, apart from its candidates."""
    return task.split_set, task.block, task.outputs.methods and task.outputs, task.plainly
