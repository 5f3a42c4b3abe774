"""Fitting the candidates round by round, for as long as the time limit allows."""

from __future__ import annotations

import math
import time
from dataclasses import replace

from tui_eval._core.support.errors import Cancelled
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.selection.racing import race


def fit_rounds(benchmark: Benchmark, scheduler: Scheduler, seconds: float | None) -> None:
    """The first round always ends. A later one that runs out of time is given up, with the rest.

    No round changes what an earlier one found, so the benchmark is then that of a shorter study.
    """
    plan, deadline = benchmark.plan, time.monotonic() + (seconds or math.inf)
    limited = replace(scheduler, cancel=lambda: scheduler.cancel() or time.monotonic() > deadline)
    for number in sorted({candidate.round for candidate in plan.candidates}):
        own = limited if number else scheduler
        try:
            if plan.races:
                race(benchmark, own, number)
            benchmark.fit(own, number)
        except Cancelled:
            if not number or time.monotonic() <= deadline:
                raise
            benchmark.cut_to(sum(candidate.round < number for candidate in plan.candidates))
            return
