"""Jobs on a Dask cluster. Importing this needs the extra `cluster`."""

from __future__ import annotations

import contextlib
import logging
import math
import multiprocessing
import pickle
import threading
import time
import uuid
from concurrent.futures import Future, wait
from typing import Any

import distributed

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.support.errors import InputError, RunFailed, describe
from tui_eval._engine.execution.fit_predict import fit_predict
from tui_eval._engine.execution.job import Failure, Job, ModelJob, Outcome
from tui_eval._engine.execution.workers import Workers, send_pickled
from tui_eval._engine.execution.workers.local import LocalWorkers
from tui_eval._engine.execution.workers.threads import one_thread

_CONNECT_SECONDS = 10
# A run that was killed cannot tell the workers to end its processes.
_IDLE_SECONDS = 60.0
_SECONDS_BETWEEN_COUNTS = 1.0
# Long enough for a worker that crashed to be started again.
_SECONDS_WITHOUT_WORKERS = 20.0


class _SharedDataset(distributed.WorkerPlugin):
    """Sent once to each worker, and to any that joins or restarts later."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset

    def setup(self, worker: distributed.Worker) -> None:
        self._held = contextlib.ExitStack()
        self._held.enter_context(one_thread())
        self._processes: LocalWorkers | None = None
        if (threads := worker.state.nthreads) > 1:
            # Threads share warnings and output, so each hands its jobs to a process. Python forbids
            # a daemon to have children in case they outlive it; these end with their parent.
            multiprocessing.current_process().daemon = False
            self._processes = LocalWorkers(self.dataset, threads, None, lambda: True, _IDLE_SECONDS)
            self._held.callback(self._processes.close)
        self._turn = threading.Lock()

    def work(self, pickled_job: bytes) -> Outcome:
        if self._processes is None:
            return fit_predict(self.dataset, pickle.loads(pickled_job))
        with self._turn:
            future = self._processes.send(pickled_job)
        wait([future])
        with self._turn:
            return self._processes.outcome(future)

    def teardown(self, worker: distributed.Worker) -> None:
        with self._turn:
            self._held.close()


def _work(name: str, pickled_job: bytes) -> Outcome:
    shared = distributed.get_worker().plugins[name]
    assert isinstance(shared, _SharedDataset)
    return shared.work(pickled_job)


class ClusterWorkers(Workers):
    def __init__(self, dataset: Dataset, address: str) -> None:
        # Both loggers must be silenced, or they print tracebacks when the scheduler is lost.
        for logger in ("distributed", "distributed.client"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        self._name = f"tui-eval-{uuid.uuid4().hex}"
        connect: Any = distributed.Client
        try:
            self._client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f'No Dask scheduler answers at "{address}". Check the address, such as '
                "tcp://host:8786."
            ) from error
        try:
            self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
            self._client.register_plugin(_SharedDataset(dataset), name=self._name)
        except Exception as error:
            self._client.close()
            raise InputError(
                f'The cluster at "{address}" needs workers that have tui-eval and the same '
                f"plugins installed ({describe(error)})."
            ) from error
        self._threads, self._counted, self._last_worker_seen = 0, -math.inf, time.monotonic()
        self._executor = self._client.get_executor(pure=False)

    def capacity(self) -> int:
        """Raises `RunFailed` once no worker is left, as Dask would wait for one for ever."""
        now = time.monotonic()
        if now - self._counted > _SECONDS_BETWEEN_COUNTS:
            had_none, self._counted = not self._threads, now
            try:
                self._threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise _lost() from error
            if self._threads or not had_none:
                self._last_worker_seen = now
            elif now - self._last_worker_seen > _SECONDS_WITHOUT_WORKERS:
                raise RunFailed("The cluster has no worker left. Start one, and run again.")
        return max(self._threads, 1)

    def submit(self, job: Job | ModelJob) -> Future[Outcome]:
        if self._client.status != "running":
            raise _lost()
        return send_pickled(job, lambda sent: self._executor.submit(_work, self._name, sent))

    def outcome(self, finished: Future[Outcome]) -> Outcome:
        if finished.cancelled() or self._client.status != "running":
            raise _lost()
        error = finished.exception()
        if error is None:
            return finished.result()
        if isinstance(error, distributed.KilledWorker):
            return Outcome(results=Failure("its worker crashed or ran out of memory"))
        raise RunFailed(
            f"The cluster could not run a fit ({describe(error)}). Its scheduler and workers "
            "need the same versions of tui-eval and of its plugins."
        )

    def abandon(self, unfinished: Future[Outcome]) -> None:
        """A fit that has begun runs to its end, as only ending its worker would stop it."""
        unfinished.cancel()

    def close(self) -> None:
        if self._client.status == "running":
            self._executor.shutdown(wait=False)
            self._client.unregister_worker_plugin(self._name)
        self._client.close()


def _lost() -> RunFailed:
    return RunFailed("The connection to the cluster was lost. Run again to go on from here.")
