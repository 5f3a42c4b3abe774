"""What the user can do to the state: edit the study, run it, stop it."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import Any, TypeVar

from tui_eval._core.errors import Cancelled, InputError, RunFailed
from tui_eval._core.events import Chosen, Event, Started
from tui_eval._core.study import Study
from tui_eval._tui.child.bench import Setup
from tui_eval._tui.child.process import Child
from tui_eval._tui.child.wire import Request
from tui_eval._tui.jobs.data import view_data
from tui_eval._tui.jobs.inventory import take_inventory
from tui_eval._tui.jobs.running import run_study
from tui_eval._tui.state import State

_T = TypeVar("_T")


class Session:
    def __init__(
        self, state: State, setup: Setup, spawn: Callable[[Coroutine[Any, Any, None]], object]
    ) -> None:
        self.state, self.setup, self._spawn = state, setup, spawn
        self._runner = Child(setup)

    async def start(self) -> None:
        self.state.inventory = await self.ask(take_inventory)
        self.state.announce("inventory")
        if self.state.study.data is not None:
            self.state.data = await self.ask(view_data, self.state.study)
            self.state.announce("data")
            await self._run(self.state.study)

    async def ask(
        self, job: Callable[..., _T], *args: Any, on_event: Callable[[Any], None] | None = None
    ) -> _T:
        """Runs `job(bench, *args)` in the child that runs studies, after what it is doing.

        Raises `InputError`, `RunFailed`, or `Cancelled` when the user stops it or starts a run.
        Cancelling the awaiting task ends the job.
        """
        answer: _T = await self._runner.ask(Request(job, args), on_event)
        return answer

    def edit(self, **changes: Any) -> None:
        """Changes fields of the study."""
        self.state.study = replace(self.state.study, **changes)
        self.state.announce("study")

    def run(self) -> None:
        self._runner.stop()
        self._spawn(self._run(self.state.study))

    def stop(self) -> None:
        self._runner.stop()

    async def close(self) -> None:
        await self._runner.close()

    async def _run(self, study: Study) -> None:
        state = self.state
        state.phase, state.ran, state.ran_data = "running", study, state.data
        try:
            state.result = await self.ask(run_study, study, on_event=self._hear)
            state.phase = "done"
        except Cancelled:
            state.phase = "stopped"
        except (InputError, RunFailed) as error:
            state.phase, state.failure = "failed", str(error)
        state.announce("result", "progress")

    def _hear(self, event: Event) -> None:
        if isinstance(event, Started | Chosen):
            self.state.result = event.result
            self.state.announce("result")
