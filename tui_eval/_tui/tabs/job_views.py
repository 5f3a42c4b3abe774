"""Views filled by a job in a child process: a quick one, or one that fits models."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from textual import work
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.worker import Worker

from tui_eval._core.support.errors import Cancelled
from tui_eval._tui.session import JOB_ERRORS
from tui_eval._tui.tabs.views import View

_T = TypeVar("_T")
_FITTING = "fitting"
WORKING = "Working… (s stops)"


class ShowStatus(Protocol):
    def __call__(self, text: str, *, is_error: bool = False) -> None: ...


def start_fitting(
    widget: Widget, task: Callable[[], Awaitable[None]], say: ShowStatus
) -> Worker[None]:
    """Ends any other such work, so that what was asked for last never waits in a queue.

    `say` is told why, if the work does not finish.
    """

    async def watched() -> None:
        try:
            await task()
        except JOB_ERRORS as error:
            say(str(error), is_error=True)
        except (Cancelled, asyncio.CancelledError):
            if widget.app.is_running:
                say("Stopped.")

    # Textual's `exclusive` only cancels workers of the same widget.
    return widget.app.run_worker(watched, group=_FITTING, exclusive=True)


class QuickView(View, Generic[_T]):
    answer: _T | None = None

    def paint(self, answer: _T) -> None:
        raise NotImplementedError

    def ask_quick(self, job: Callable[..., _T], *args: Any) -> None:
        self.answer = None
        self.set_waiting(True)
        self.say("Working…")
        self._ask_quick(job, args)

    @work(exclusive=True)
    async def _ask_quick(self, job: Callable[..., _T], args: tuple[Any, ...]) -> None:
        result = self.result
        try:
            answer = await self.session.ask_quick(job, *args)
        except (*JOB_ERRORS, Cancelled) as error:
            self.say(str(error), is_error=True)
        else:
            if result is self.result:
                self.answer = answer
                self.set_waiting(False)
                self.paint(answer)


class SlowView(View, Generic[_T]):
    """Its findings come one by one, once Enter has started the job."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "start", "Start", show=False, priority=True)
    ]
    HOW_TO_START: ClassVar[str]
    KEYS = "enter start · s stop"
    _worker: Worker[None] | None = None

    def job(self) -> tuple[Any, ...]:
        """The job, and its arguments."""
        raise NotImplementedError

    def paint(self, findings: list[_T]) -> str:
        """Shows the findings so far, and returns a sentence that sums them up."""
        raise NotImplementedError

    def applies(self) -> bool:
        return not self.state.study.score_only

    def show_result(self) -> None:
        if self._worker is not None:
            self._worker.cancel()
        self._worker = None
        self.set_waiting(True)
        self.say(self.HOW_TO_START if self.result else self.state.why_no_result())

    def redraw(self) -> None:
        if self.result is None:
            self.show_result()

    def action_start(self) -> None:
        if self.result is None or not (self._worker is None or self._worker.is_finished):
            return
        result, findings, verdict = self.result, list[_T](), ""
        job = self.job()

        def say(text: str, *, is_error: bool = False) -> None:
            if result is self.result:
                self.say(f"{text} {verdict}".strip(), is_error=is_error)

        def receive(finding: _T) -> None:
            nonlocal verdict
            if result is self.result:
                findings.append(finding)
                self.set_waiting(False)
                verdict = self.paint(findings)
                say(WORKING)

        async def run_job() -> None:
            say(WORKING)
            await self.session.ask(*job, on_event=receive)
            say("")

        self._worker = start_fitting(self, run_job, say)
