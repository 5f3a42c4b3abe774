"""What the user can do to the state: edit the study, run it, stop it."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias, TypeVar

from tui_eval._core.errors import Cancelled, InputError, RunFailed
from tui_eval._core.study import Study
from tui_eval._tui.child.bench import Setup
from tui_eval._tui.child.process import Child
from tui_eval._tui.child.wire import Request
from tui_eval._tui.jobs.inventory import take_inventory
from tui_eval._tui.jobs.plan import Outline, outline_plan
from tui_eval._tui.jobs.review import Review, Sight, review_study
from tui_eval._tui.jobs.running import run_study, warm_up
from tui_eval._tui.live import LiveTable
from tui_eval._tui.state import State

_T = TypeVar("_T")
Spawn: TypeAlias = Callable[[Callable[[], Coroutine[Any, Any, None]]], object]
FAULTS = (InputError, RunFailed)
"""What a job raises with a message for the user."""


class Session:
    """One child runs studies. Another reviews edits, so that forms answer during a run."""

    def __init__(self, state: State, setup: Setup, spawn: Spawn) -> None:
        self.state, self.setup, self._spawn = state, setup, spawn
        self._runner, self._reviewer = Child(setup), Child(setup)
        self._reviewing = asyncio.Lock()
        self._reviewed: Study | None = None
        self._stamp: object = None
        self._live: LiveTable | None = None

    async def load_plugins(self, files: Sequence[str] = ()) -> None:
        """Those installed, those of the setup, and these. Raises what a job does."""
        setup = self.setup
        if more := [file for file in files if file not in setup.plugin_files]:
            setup = replace(setup, plugin_files=(*setup.plugin_files, *more))
            await self._restart_with(setup)
        try:
            self.state.inventory = await self.consult(take_inventory)
        except FAULTS:
            await self._restart_with(self.setup)
            raise
        self.setup = setup
        self.state.announce("inventory")

    async def ask(
        self, job: Callable[..., _T], *args: Any, on_event: Callable[[Any], None] | None = None
    ) -> _T:
        """Runs `job(bench, *args)` in the child that runs studies, after what it is doing.

        Raises `InputError`, `RunFailed`, or `Cancelled` when the user stops it or starts a run.
        Cancelling the awaiting task ends the job.
        """
        answer: _T = await self._runner.ask(Request(job, args), on_event)
        return answer

    async def consult(self, job: Callable[..., _T], *args: Any) -> _T:
        """As `ask`, for a quick job that should not wait for a run."""
        answer: _T = await self._reviewer.ask(Request(job, args))
        return answer

    def open(self, study: Study) -> None:
        """Leaves the current data, and what was found about it."""
        self._make_way()
        state, self._stamp = self.state, None
        state.study, state.phase, state.is_reading = study, "idle", True
        state.data = state.menu = state.outline = state.error = None
        state.ran = state.ran_data = state.result = state.progress = None
        state.announce("study", "data", "plan", "result", "progress")
        self._reviewed = None
        self._spawn(self._review)
        self._spawn(self._warm_up)

    def edit(self, **changes: Any) -> None:
        """Changes fields of the study."""
        self.state.study = replace(self.state.study, **changes)
        self.state.announce("study")
        self._spawn(self._review)

    async def try_out(self, **changes: Any) -> Outline | InputError:
        """What an edit would come to."""
        try:
            return await self.consult(outline_plan, replace(self.state.study, **changes))
        except InputError as error:
            return error
        except (RunFailed, Cancelled) as error:
            return InputError(str(error))

    def run(self) -> None:
        self._make_way()
        self._live = LiveTable(self.state)
        self._spawn(partial(self._run, self._live))

    def stop(self, *, urgently: bool = True) -> None:
        self._runner.stop(urgently=urgently)
        if self._live is not None:
            self._live.end("stopped")

    async def close(self) -> None:
        await asyncio.gather(self._runner.close(), self._reviewer.close())

    def _make_way(self) -> None:
        self.stop(urgently=self.state.phase == "running")

    async def _restart_with(self, setup: Setup) -> None:
        self._runner.setup = self._reviewer.setup = setup
        await self.close()

    async def _warm_up(self) -> None:
        with contextlib.suppress(*FAULTS, Cancelled):
            await self.ask(warm_up)

    async def _review(self) -> None:
        async with self._reviewing:
            while (study := self.state.study) is not self._reviewed and study.data is not None:
                try:
                    review = await self.consult(review_study, study, self._stamp)
                except RunFailed as error:
                    review = Review(study=study, sight=Sight(), error=InputError(str(error)))
                except Cancelled:
                    return
                if study is self.state.study:
                    self._adopt(review)

    def _adopt(self, review: Review) -> None:
        state = self.state
        state.study = self._reviewed = review.study
        state.outline, state.error, state.is_reading = review.outline, review.error, False
        if sight := review.sight:
            self._stamp, state.data, state.menu = sight.stamp, sight.data, sight.menu
            state.announce("data")
        state.announce("study", "plan")

    async def _run(self, live: LiveTable) -> None:
        # The file may have changed on disk since it was reviewed.
        self._reviewed = None
        await self._review()
        if live.has_ended:
            return
        if self.state.error is not None:
            live.end("failed", failure=str(self.state.error))
            return
        self.state.ran, self.state.ran_data = self.state.study, self.state.data
        try:
            live.end("done", await self.ask(run_study, self.state.study, on_event=live.hear))
        except Cancelled:
            live.end("stopped")
        except FAULTS as error:
            live.end("failed", failure=str(error))
