"""Test rows: a separate file, or rows set aside before anything else."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.errors import NoAnswer, describe
from tui_eval._core.resamplings import Holdout, splits_in_time
from tui_eval._core.result import CandidateResult
from tui_eval._core.splits import Population, Resampling, Split
from tui_eval._engine.execution.fit_predict import silenced
from tui_eval._engine.final.refit import refit
from tui_eval._engine.plan.final_methods import SetAside
from tui_eval._engine.plan.plan import Plan, blaming
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import Subset
from tui_eval._engine.scoring.estimates import Tested


@dataclass(frozen=True)
class _Latest(Resampling):
    fraction: float
    gap: int = 0
    ordered = True

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        size = max(round(self.fraction * population.unit_count), 1)
        return splits_in_time(population, [population.unit_count - size], self.gap)


def set_aside(plan: Plan) -> tuple[Subset, SplitSet | None]:
    """The rows to select on and, where the plan keeps some back, the split that does so."""
    whole, method = Subset(plan.dataset, plan.study.seed), plan.final.instance
    if not isinstance(method, SetAside):
        return whole, None
    resampling = (
        _Latest(method.fraction, plan.gap) if plan.keeps_order else Holdout(method.fraction)
    )
    with blaming("final", "The final holdout"):
        split_set = whole.draw(resampling, "set aside")
    training = np.flatnonzero(split_set.splits[0].counts(len(plan.dataset)))
    return Subset(plan.dataset, plan.study.seed, training), split_set


def on_test_file(plan: Plan, winner: CandidateResult) -> tuple[Tested, SplitSet]:
    assert plan.test is not None
    fitted, subset = refit(plan, winner), Subset(plan.test, plan.study.seed)
    try:
        with silenced():
            predictions = replace(fitted.predict(plan.test.x), truth=plan.test.y)
    except Exception as error:
        raise NoAnswer(f"{winner.label} failed on the test file: {describe(error)}") from error
    every_row = Split(test=np.arange(len(plan.test)))
    resampling = (_Latest if plan.keeps_order else Holdout)(1.0)
    return Tested(predictions, fitted.output), SplitSet(
        subset.population, [every_row], resampling, 0
    )
