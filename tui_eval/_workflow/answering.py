"""Running a plan, and letting its question say what the result means."""

from collections.abc import Callable
from typing import Any

from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Compute
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.run import run
from tui_eval._workflow.posed_plan import question_in
from tui_eval._workflow.predicting import fit_winner


def answer(plan: Plan, compute: Compute, tell: Callable[[str], None], **options: Any) -> Result:
    """The options are those of the engine's `run`."""
    result = run(plan, compute, **options)
    # Not among the result's warnings, which the saved study must repeat.
    if (ran := plan.cut_to(len(result.candidates)).round_count) < plan.round_count:
        tell(f"The time limit ended the search after round {ran} of {plan.round_count}.")
    tested = plan.dataset if plan.test is None else plan.test
    return question_in(plan).reviewed(result, tested, lambda: fit_winner(plan, result).winner)
