"""Where jobs run: in this process, in local worker processes, or on a Dask cluster."""

from abc import ABC, abstractmethod
from concurrent.futures import Future

from tui_eval._engine.execution.job import Job, Outcome


class Workers(ABC):
    @abstractmethod
    def capacity(self) -> int:
        """How many jobs may be under way at once."""

    @abstractmethod
    def submit(self, job: Job) -> Future[Outcome]: ...

    @abstractmethod
    def outcome(self, finished: Future[Outcome]) -> Outcome:
        """A worker's death is a failure like any other."""

    @abstractmethod
    def close(self) -> None:
        """Stops at once, whatever is still running."""
