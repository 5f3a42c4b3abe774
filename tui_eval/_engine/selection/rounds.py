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
    """The first round with a fit always ends. A later one that is late is given up, with the rest.

    No round changes what an earlier one found, so the benchmark is then that of a shorter study.
    """
    plan, deadline = benchmark.plan, time.monotonic() + (seconds or math.inf)
    limited = replace(scheduler, cancel=lambda: scheduler.cancel() or time.monotonic() > deadline)
    first = min((each.round for each in plan.candidates if each.combiner is None), default=0)
    for number in range(plan.round_count):
        own = limited if number > first else scheduler
        try:
            with benchmark.notices.forgotten_if_cancelled():
                if plan.races:
                    race(benchmark, own, number)
                benchmark.fit(own, number)
                own.check_cancelled()
        except Cancelled:
            if own is scheduler or scheduler.cancel():
                raise
            scheduler.dispatcher.abandon()
            benchmark.cut_to(sum(candidate.round < number for candidate in plan.candidates))
            break
    scheduler.dispatcher.expect_nothing()
