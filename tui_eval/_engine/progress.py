"""Telling the front how a run is going, without slowing it."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace

from tui_eval._core.events import Event, Scored
from tui_eval._engine.eta import Eta
from tui_eval._engine.execution.workers import Workers
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.leaderboard import score_rows

_SECONDS_BETWEEN_EVENTS = 0.25
_RESTS_PER_SCORING = 5


class ProgressReporter:
    def __init__(
        self, on_event: Callable[[Event], None], eta: Eta, workers: Workers, live: Benchmark | None
    ) -> None:
        self._on_event, self._eta, self._workers, self._live = on_event, eta, workers, live
        self._next_progress = self._next_scores = 0.0

    def tell(self) -> None:
        now = time.monotonic()
        if now >= self._next_progress:
            self._next_progress = now + _SECONDS_BETWEEN_EVENTS
            self._on_event(self._eta.progress(self._workers.capacity()))
            if self._live is not None and self._live.changed and now >= self._next_scores:
                self._score(self._live)
                self._next_scores = now + _RESTS_PER_SCORING * (time.monotonic() - now)

    def stop_scoring(self) -> None:
        self._live = None

    def finish(self) -> None:
        last = self._eta.progress(1)
        self._on_event(replace(last, fits_done=last.fits_total, seconds_left=0.0, share_done=1.0))

    def _score(self, benchmark: Benchmark) -> None:
        changed, benchmark.changed = sorted(benchmark.changed, key=lambda c: c.index), set()
        with benchmark.previewing():
            rows = score_rows(benchmark, changed)
        self._on_event(Scored(tuple(rows)))
