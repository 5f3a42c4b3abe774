"""Test rows: a separate file, or rows set aside before anything else."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.errors import NoAnswer, describe
from tui_eval._core.resamplings import Holdout, splits_in_time
from tui_eval._core.result import CandidateResult
from tui_eval._core.splits import Population, Resampling, Split
from tui_eval._engine.draw import Draw
from tui_eval._engine.final_methods import SetAside
from tui_eval._engine.finals.fresh_rows import Tested
from tui_eval._engine.perform import silenced
from tui_eval._engine.plan import Plan, blaming
from tui_eval._engine.refit import refit
from tui_eval._engine.scope import Scope


@dataclass(frozen=True)
class _Latest(Resampling):
    fraction: float
    gap: int = 0
    ordered = True

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        size = max(round(self.fraction * population.unit_count), 1)
        return splits_in_time(population, [population.unit_count - size], self.gap)


def set_aside(plan: Plan) -> tuple[Scope, Draw | None]:
    """The rows to select on and, where the plan keeps some back, the split that does so."""
    whole, method = Scope(plan.dataset, plan.study.seed), plan.final.instance
    if not isinstance(method, SetAside):
        return whole, None
    resampling = (
        _Latest(method.fraction, plan.gap) if plan.keeps_order else Holdout(method.fraction)
    )
    with blaming("final", "The final holdout"):
        draw = whole.draw(resampling, "set aside")
    training = np.flatnonzero(draw.splits[0].counts(len(plan.dataset)))
    return Scope(plan.dataset, plan.study.seed, training), draw


def on_test_file(plan: Plan, winner: CandidateResult) -> tuple[Tested, Draw]:
    assert plan.test is not None
    fitted, scope = refit(plan, winner), Scope(plan.test, plan.study.seed)
    try:
        with silenced():
            predictions = replace(fitted.predict(plan.test.x), truth=plan.test.y)
    except Exception as error:
        raise NoAnswer(f"{winner.label} failed on the test file: {describe(error)}") from error
    every_row = Split(test=np.arange(len(plan.test)))
    resampling = (_Latest if plan.keeps_order else Holdout)(1.0)
    return Tested(predictions, fitted.output), Draw(scope.population, [every_row], resampling, 0)
