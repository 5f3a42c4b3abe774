"""How long a run would take."""

import contextlib
import time
from collections.abc import Callable

from tui_eval._core.results.events import Event, Progress
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import Cancelled
from tui_eval._engine.execution.workers.choice import job_count
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.run import ANY_CORES, run


def estimate_seconds(
    plan: Plan, compute: Compute = ANY_CORES, *, cancel: Callable[[], bool] = lambda: False
) -> float:
    """Estimates the whole run's time by timing the first fits of each grid."""
    started = time.perf_counter()
    left: list[float] = []

    def listen(event: Event) -> None:
        if isinstance(event, Progress) and event.seconds_left is not None:
            left.append(event.seconds_left)

    with contextlib.suppress(Cancelled):
        run(plan, Compute(jobs=1), on_event=listen, cancel=lambda: bool(left) or cancel())
    if not left:
        raise Cancelled
    return time.perf_counter() - started + left[-1] / job_count(compute)
