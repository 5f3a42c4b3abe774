"""Applies a run's events to the state, with repaints limited for a slow link."""

import asyncio
from dataclasses import replace

from tui_eval._core.results.events import Chosen, Event, Progress, Scored, Started
from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._tui.state import Phase, State

_SECONDS_BETWEEN_REPAINTS = 0.5


class RunTracker:
    def __init__(self, state: State) -> None:
        self.has_ended = False
        self._state = state
        self._waiting: dict[int, CandidateResult] = {}
        self._repaint: asyncio.TimerHandle | None = None
        state.phase = "running"
        state.result = state.progress = state.failure = state.diagnosed = state.report_path = None
        state.announce("result", "progress")

    def receive(self, event: Event) -> None:
        match event:
            case Started(result) | Chosen(result):
                self._waiting.clear()
                self._state.result = result
                self._state.announce("result")
            case Scored(candidates):
                self._waiting |= {row.index: row for row in candidates}
                self._repaint_soon()
            case Progress():
                self._state.progress = event
                self._state.announce("progress")

    def end(self, phase: Phase, result: Result | None = None, failure: str | None = None) -> None:
        """Ends the run. Later calls do nothing, so that a stopped run cannot disturb the next."""
        if self.has_ended:
            return
        self._show_waiting()
        self.has_ended = True
        state = self._state
        state.phase, state.result, state.failure = phase, result or state.result, failure
        state.announce("result", "progress")

    def _repaint_soon(self) -> None:
        if self._repaint is None:
            loop = asyncio.get_running_loop()
            self._repaint = loop.call_later(_SECONDS_BETWEEN_REPAINTS, self._show_waiting)

    def _show_waiting(self) -> None:
        self._repaint, waiting, self._waiting = None, self._waiting, {}
        result = self._state.result
        if waiting and result is not None and not self.has_ended:
            self._state.result = replace(
                result,
                baseline=waiting.get(result.baseline.index, result.baseline),
                candidates=tuple(waiting.get(row.index, row) for row in result.candidates),
            )
            self._state.announce("rows")
