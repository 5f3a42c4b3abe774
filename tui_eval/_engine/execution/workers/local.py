"""Running jobs in this process, then in worker processes once there is enough work for them."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from functools import cache
from typing import Any

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.support.errors import describe
from tui_eval._engine.execution.fit_predict import fit_predict
from tui_eval._engine.execution.job import Failure, Job, ModelJob, Outcome
from tui_eval._engine.execution.workers import Workers, completed, send_pickled, worker_process
from tui_eval._engine.execution.workers.threads import ONE_THREAD, environment


class LocalWorkers(Workers):
    """Each worker is a pool of one process, so a crash points to its job and stops no other."""

    def __init__(
        self,
        dataset: Dataset,
        jobs: int,
        timeout: float | None,
        repays: Callable[[], bool],
        idle_seconds: float | None = None,
    ) -> None:
        """A process that has had no job for `idle_seconds` ends, and starts again for the next."""
        self._idle_seconds = idle_seconds
        self._dataset, self._jobs, self._timeout, self._repays = dataset, jobs, timeout, repays
        self._started = False
        self._idle: list[Any] = []
        self._busy: dict[Future[Outcome], Any] = {}
        # A pool's first job blocks until its process has imported all and read the data, so
        # threads send those. They stay until the end, as Linux kills a worker with its thread.
        self._starters = ThreadPoolExecutor(jobs)

    def capacity(self) -> int:
        self._started = self._started or self._repays()
        return self._jobs if self._started else 1

    def submit(self, job: Job | ModelJob) -> Future[Outcome]:
        if not self._started:
            return completed(fit_predict(self._dataset, job))
        return send_pickled(job, self.send)

    def send(
        self, pickled_job: bytes, work: Callable[[bytes], Any] = worker_process.work
    ) -> Future[Outcome]:
        """Gives it to an idle worker process, or to a new one, which calls `work` on it."""
        if self._idle:
            pool = self._idle.pop()
            try:
                future: Future[Outcome] = pool.submit(work, pickled_job)
            except BrokenExecutor:
                # It was killed while idle, through no fault of this job.
                return self.send(pickled_job, work)
        else:
            _start_helpers()
            with _terminal_signals_blocked():
                pool = self._start()
                future = self._starters.submit(lambda: pool.submit(work, pickled_job).result())
        self._busy[future] = pool
        return future

    def outcome(self, finished: Future[Outcome]) -> Outcome:
        pool = self._busy.pop(finished, None)
        error = finished.exception()
        if pool is not None and error is not None:
            pool.shutdown(kill_workers=True)
            return Outcome(results=Failure(self._reason(error), str(error)))
        if pool is not None:
            self._idle.append(pool)
        return finished.result()

    def abandon(self, unfinished: Future[Outcome]) -> None:
        if pool := self._busy.pop(unfinished, None):
            pool.shutdown(kill_workers=True)

    def close(self) -> None:
        for pool in (*self._idle, *self._busy.values()):
            pool.shutdown(kill_workers=True)
        self._starters.shutdown()

    def _start(self) -> Any:
        from loky import ProcessPoolExecutor

        # It warns, from a thread of its own, when it restarts a worker whose memory has grown.
        warnings.filterwarnings("ignore", module=r"loky\b")
        return ProcessPoolExecutor(
            max_workers=1,
            timeout=self._idle_seconds,
            initializer=worker_process.start,
            initargs=(self._dataset, self._timeout, os.getpid()),
            env=ONE_THREAD | worker_process.AT_START,
        )

    def _reason(self, error: BaseException) -> str:
        from loky.process_executor import TerminatedWorkerError

        if not isinstance(error, TerminatedWorkerError):
            return f"could not be sent to a worker or back ({describe(error)})"
        # loky tells the exit code only in its message, and on Windows not at all.
        code = re.search(r"\{\w+\((-?\d+)\)\}", str(error))
        if self._timeout and not code:
            return f"its worker crashed, or passed the fit timeout of {self._timeout:g} s"
        if self._timeout and code and int(code[1]) == worker_process.TIMED_OUT:
            return f"did not finish within the fit timeout of {self._timeout:g} s"
        return "its worker crashed or ran out of memory"


@cache
def _start_helpers() -> None:
    """Once, and before any worker: the threads that start those read the environment."""
    from loky.backend import resource_tracker

    with environment(worker_process.AT_START), _terminal_signals_blocked():
        resource_tracker.ensure_running()


@contextlib.contextmanager
def _terminal_signals_blocked() -> Iterator[None]:
    """Processes started inside leave Ctrl+C and hang-ups to this one, and print no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP})
    try:
        # Starting this helper unblocks SIGINT, so it goes first.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
