"""Was the winner lucky? The selection, made again on new splits of the same rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tui_eval._core.errors import InputError
from tui_eval._core.seeds import derive_seed, fingerprint
from tui_eval._engine.explore.variant import Runner, without_final
from tui_eval._engine.plan import Plan
from tui_eval._engine.scope import Scope

ROUNDS = 20


@dataclass(frozen=True, kw_only=True)
class Round:
    winner: int
    scores: tuple[float | None, ...]
    """Of every candidate."""


def reshuffle(plan: Plan, run: Runner, rounds: int = ROUNDS) -> Iterator[Round]:
    """Raises `InputError` where the selection would be the same every time."""
    plan = without_final(plan).for_selection_only()
    if not plan.resamplings or _splits_under(plan, 0) == _splits_under(plan, 1):
        raise InputError(
            f"There is nothing to reshuffle: {plan.select_by} draws no splits at random. "
            "Select by an evaluator that does, in the Plan tab.",
            "select_by",
        )
    for number in range(rounds):
        seed = derive_seed(plan.study.seed, "reshuffle", number)
        result = run(replace(plan, study=replace(plan.study, seed=seed)))
        assert result.selected is not None
        estimates = (row.estimate(plan.select_by, plan.metric_name) for row in result.candidates)
        yield Round(winner=result.selected.index, scores=tuple(e.value for e in estimates))


def _splits_under(plan: Plan, seed: int) -> str:
    (draw,) = Scope(plan.dataset, seed).draws(plan).values()
    return fingerprint(draw.tested_rows)
