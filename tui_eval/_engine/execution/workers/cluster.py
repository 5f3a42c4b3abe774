"""Jobs on a Dask cluster. Importing this needs the extra `cluster`."""

from __future__ import annotations

import contextlib
import logging
import uuid
from concurrent.futures import Future
from typing import Any

import distributed

from tui_eval._core.dataset import Dataset
from tui_eval._core.errors import InputError, RunFailed, describe
from tui_eval._engine.execution.fit_predict import fit_predict
from tui_eval._engine.execution.job import Failure, Job, Outcome
from tui_eval._engine.execution.workers import Workers
from tui_eval._engine.execution.workers.threads import one_thread

_CONNECT_SECONDS = 10


class _SharedDataset(distributed.WorkerPlugin):
    """Sent once to each worker, and to any that joins or restarts later."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset

    def setup(self, worker: distributed.Worker) -> None:
        # The cap holds for the whole process, so jobs in several threads cannot each set it.
        self._cap = contextlib.ExitStack()
        self._cap.enter_context(one_thread())

    def teardown(self, worker: distributed.Worker) -> None:
        self._cap.close()


def _work(name: str, job: Job) -> Outcome:
    shared = distributed.get_worker().plugins[name]
    assert isinstance(shared, _SharedDataset)
    return fit_predict(shared.dataset, job)


class ClusterWorkers(Workers):
    def __init__(self, dataset: Dataset, address: str) -> None:
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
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
        self._threads = sum(self._client.nthreads().values())
        self._executor = self._client.get_executor(pure=False)

    def capacity(self) -> int:
        return max(self._threads, 1)

    def submit(self, job: Job) -> Future[Outcome]:
        if self._client.status != "running":
            raise _lost()
        future: Future[Outcome] = self._executor.submit(_work, self._name, job)
        return future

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

    def close(self) -> None:
        if self._client.status == "running":
            self._executor.shutdown(wait=False)
            self._client.unregister_worker_plugin(self._name)
        self._client.close()


def _lost() -> RunFailed:
    return RunFailed("The connection to the cluster was lost. Run again to go on from here.")
