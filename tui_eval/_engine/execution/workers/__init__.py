"""Where jobs run: in this process, in local worker processes, or on a Dask cluster."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future

from tui_eval._core.support.errors import describe
from tui_eval._core.support.pickling import dumps
from tui_eval._engine.execution.job import Failure, Job, ModelJob, Outcome


class Workers(ABC):
    @abstractmethod
    def capacity(self) -> int:
        """How many jobs may be under way at once."""

    @abstractmethod
    def submit(self, job: Job | ModelJob) -> Future[Outcome]: ...

    @abstractmethod
    def outcome(self, finished: Future[Outcome]) -> Outcome:
        """The outcome of a finished job. If its worker died, that is returned as a failure."""

    @abstractmethod
    def abandon(self, unfinished: Future[Outcome]) -> None:
        """Gives up a job, and ends it where that can be done."""

    @abstractmethod
    def close(self) -> None:
        """Stops at once, whatever is still running."""


def completed(outcome: Outcome) -> Future[Outcome]:
    future: Future[Outcome] = Future()
    future.set_result(outcome)
    return future


def send_pickled(job: Job | ModelJob, send: Callable[[bytes], Future[Outcome]]) -> Future[Outcome]:
    """Pickles the job first, so that it can pass through processes that lack its plugin."""
    try:
        pickled = dumps(job)
    except Exception as error:
        reason = f"could not be sent to a worker ({describe(error)})"
        return completed(Outcome(results=Failure(reason)))
    return send(pickled)
