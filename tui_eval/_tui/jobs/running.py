"""Running the study."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_eval._core.result import Result
from tui_eval._core.study import Study

if TYPE_CHECKING:
    from tui_eval._tui.child.bench import Bench


def run_study(bench: Bench, study: Study) -> Result:
    from tui_eval._engine.run import run

    plan, compute = bench.plan(study), bench.setup.compute
    return run(plan, compute, on_event=bench.tell, live=True, cancel=bench.cancelled)
