"""Rate-limited progress events, and live rows of the table."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tui_eval._core.results.events import Event, Scored
from tui_eval._core.results.result import CandidateResult
from tui_eval._engine.eta import Eta

_SECONDS_BETWEEN_EVENTS = 0.25
_RESTS_PER_SCORING = 5


class ProgressReporter:
    def __init__(self, on_event: Callable[[Event], None], eta: Eta, *, live: bool) -> None:
        self._on_event, self._eta, self._live = on_event, eta, live
        self._changed_rows: Callable[[], Sequence[CandidateResult]] = list
        self._next_progress = self._next_scores = 0.0

    @contextlib.contextmanager
    def showing(self, changed_rows: Callable[[], Sequence[CandidateResult]]) -> Iterator[None]:
        """While this context is open, a live run's progress also carries the changed rows."""
        self._changed_rows = changed_rows
        yield
        self._changed_rows = list

    def report(self, workers: int) -> None:
        now = time.monotonic()
        if now >= self._next_progress:
            self._next_progress = now + _SECONDS_BETWEEN_EVENTS
            self._on_event(self._eta.progress(workers))
            if self._live and now >= self._next_scores and (rows := self._changed_rows()):
                self._on_event(Scored(tuple(rows)))
                self._next_scores = now + _RESTS_PER_SCORING * (time.monotonic() - now)

    def finish(self) -> None:
        last = self._eta.progress(1)
        self._on_event(replace(last, fits_done=last.fits_total, seconds_left=0.0, share_done=1.0))
