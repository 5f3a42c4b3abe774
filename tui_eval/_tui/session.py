"""The session: it edits, runs and stops the study through two child processes."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import Cancelled, InputError, RunFailed
from tui_eval._tui.child.context import SavedFolder, Setup
from tui_eval._tui.child.process import Child
from tui_eval._tui.child.protocol import Request
from tui_eval._tui.jobs.inventory import take_inventory
from tui_eval._tui.jobs.plan import PlanSummary, summarise_plan
from tui_eval._tui.jobs.review import DataReview, Review, review_study
from tui_eval._tui.jobs.running import run_study, warm_up
from tui_eval._tui.run_tracker import RunTracker
from tui_eval._tui.state import State

_T = TypeVar("_T")
Spawn: TypeAlias = Callable[[Callable[[], Coroutine[Any, Any, None]]], object]
JOB_ERRORS = (InputError, RunFailed)
"""The errors of a job that carry a message for the user."""


class Session:
    """One child runs studies. Another reviews edits, so that forms answer during a run."""

    def __init__(self, state: State, setup: Setup, spawn: Spawn) -> None:
        self.state, self.setup, self._spawn = state, setup, spawn
        self._runner, self._reviewer = Child(setup), Child(setup)
        self._reviewing = asyncio.Lock()
        self._reviewed: Study | None = None
        self._cache_key: object = None
        self._tracker: RunTracker | None = None
        self._saved_in: Path | None = None

    async def load_plugins(self, files: Sequence[str] = ()) -> None:
        """Loads the installed plugins, the setup's plugin files and these. Raises as `ask` does."""
        setup = self.setup
        if more := [file for file in files if file not in setup.plugin_files]:
            setup = replace(setup, plugin_files=(*setup.plugin_files, *more))
            await self._restart_with(setup)
        try:
            self.state.inventory = await self.ask_quick(take_inventory)
        except JOB_ERRORS:
            await self._restart_with(self.setup)
            raise
        self.setup = setup
        self.state.announce("inventory")

    async def ask(
        self, job: Callable[..., _T], *args: Any, on_event: Callable[[Any], None] | None = None
    ) -> _T:
        """Runs `job(context, *args)` in the child that runs studies, after what it is doing.

        Raises `InputError`, `RunFailed`, or `Cancelled` when the user stops it or starts a run.
        Cancelling the awaiting task ends the job.
        """
        answer: _T = await self._runner.ask(Request(job, args), on_event)
        return answer

    async def ask_quick(self, job: Callable[..., _T], *args: Any) -> _T:
        """As `ask`, for a quick job that should not wait for a run."""
        answer: _T = await self._reviewer.ask(Request(job, args))
        return answer

    def open(self, study: Study) -> None:
        """Leaves the current data, and what was found about it."""
        self._stop_current_job()
        state, self._cache_key, self._saved_in = self.state, None, None
        state.study, state.phase, state.is_reading = study, "idle", study.data is not None
        state.data = state.choices = state.plan = state.error = None
        state.ran = state.ran_data = state.result = state.progress = None
        state.diagnosed = state.before_pick = None
        state.announce("study", "data", "plan", "result", "progress")
        self._reviewed = None
        self._spawn(self._review)
        self._spawn(self._warm_up)

    def show_saved(self, folder: SavedFolder, ran: Study, result: Result) -> None:
        """Shows a run as its folder has it. Running the study then reuses that folder's fits."""
        state, self._saved_in = self.state, folder.path
        state.ran, state.fingerprint = ran, folder
        RunTracker(state).end("done", result)
        state.report_path = (
            str(report) if (report := folder.path / "report.html").exists() else None
        )

    def edit(self, **changes: Any) -> None:
        """Changes fields of the study."""
        self.state.study = replace(self.state.study, **changes)
        self.state.announce("study")
        self._spawn(self._review)

    async def preview_edit(self, **changes: Any) -> PlanSummary | InputError:
        """The plan, or the error, that these changes would give. The study stays as it is."""
        try:
            return await self.ask_quick(summarise_plan, replace(self.state.study, **changes))
        except InputError as error:
            return error
        except (RunFailed, Cancelled) as error:
            return InputError(str(error))

    def run(self) -> None:
        self._stop_current_job()
        self._tracker = RunTracker(self.state)
        self._spawn(partial(self._run, self._tracker))

    def stop(self, *, urgently: bool = True) -> None:
        self._runner.stop(urgently=urgently)
        if self._tracker is not None:
            self._tracker.end("stopped")

    async def close(self) -> None:
        await asyncio.gather(self._runner.close(), self._reviewer.close())

    def _stop_current_job(self) -> None:
        self.stop(urgently=self.state.phase == "running")

    async def _restart_with(self, setup: Setup) -> None:
        self._runner.setup = self._reviewer.setup = setup
        await self.close()

    async def _warm_up(self) -> None:
        with contextlib.suppress(*JOB_ERRORS, Cancelled):
            await self.ask(warm_up)

    async def _review(self) -> None:
        async with self._reviewing:
            while (study := self.state.study) is not self._reviewed and study.data is not None:
                try:
                    review = await self.ask_quick(review_study, study, self._cache_key)
                except RunFailed as error:
                    review = Review(study=study, of_data=DataReview(), error=InputError(str(error)))
                except Cancelled:
                    return
                if study is self.state.study:
                    self._adopt(review)

    def _adopt(self, review: Review) -> None:
        state = self.state
        state.study = self._reviewed = review.study
        state.plan, state.error, state.is_reading = review.plan, review.error, False
        if of_data := review.of_data:
            self._cache_key = of_data.cache_key
            state.data, state.choices = of_data.data, of_data.choices
            state.announce("data")
        state.announce("study", "plan")
        is_comparison = review.plan is not None and sum(review.plan.candidates) > 1
        if state.before_pick and (is_comparison or not state.study.picked_by_hand):
            # The study has moved on from the candidate that was picked.
            state.before_pick = None
            self.edit(picked_by_hand=False)

    async def _run(self, tracker: RunTracker) -> None:
        # The file may have changed on disk since it was reviewed.
        self._reviewed = None
        await self._review()
        if tracker.has_ended:
            return
        if self.state.error is not None:
            tracker.end("failed", failure=str(self.state.error))
            return
        self.state.ran, self.state.ran_data = self.state.study, self.state.data
        try:
            result, self.state.fingerprint = await self.ask(
                run_study, self.state.study, self._saved_in, on_event=tracker.receive
            )
            tracker.end("done", result)
        except Cancelled:
            tracker.end("stopped")
        except JOB_ERRORS as error:
            tracker.end("failed", failure=str(error))
