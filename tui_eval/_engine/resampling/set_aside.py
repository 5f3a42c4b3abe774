"""The rows that a final holdout keeps out of the selection, and the splits of the rest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval._core.splitting.resamplings import (
    Holdout,
    Periods,
    known_before_the_test,
    splits_in_time,
)
from tui_eval._core.splitting.splits import Population, Resampling, Split, population_of
from tui_eval._core.support.errors import InputError, as_input_error
from tui_eval._engine.plan.final_methods import SetAside
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.draw_splits import draw_split_sets, draw_splits
from tui_eval._engine.resampling.given_splits import in_full, to_positions
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import RowSubset


@dataclass(frozen=True)
class _Latest(Resampling):
    fraction: float
    gap: int = 0
    ordered = True

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        size = max(round(self.fraction * population.unit_count), 1)
        return splits_in_time(population, [population.unit_count - size], self.gap)


@dataclass(frozen=True)
class _LatestPeriod(_Latest):
    """As under `Periods`, an earlier group's later rows are not trained on."""

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        return [known_before_the_test(split, population) for split in super().draw(population, rng)]


def set_aside(plan: Plan) -> tuple[RowSubset, SplitSet | None]:
    """The rows to select on and, where the plan keeps some back, the split that does so."""
    whole, method = RowSubset(plan.dataset, plan.study.seed), plan.final.instance
    if not isinstance(method, SetAside):
        return whole, None
    latest = _LatestPeriod if isinstance(plan.folds(1), Periods) else _Latest
    resampling = latest(method.fraction, plan.gap) if plan.keeps_order else Holdout(method.fraction)
    with as_input_error("final", "The final holdout"):
        split_set = draw_splits(whole, resampling, "set aside")
    training = np.flatnonzero(split_set.splits[0].counts(len(plan.dataset)))
    return RowSubset(plan.dataset, plan.study.seed, training), split_set


def first_splits(plan: Plan) -> list[Split]:
    """The splits of the first evaluator that resamples, as positions in the file."""
    if plan.dataset.info.origins is not None:
        message = "A forecast's splits cannot be saved, as its rows are not the file's."
        raise InputError(f"{message} held-out.csv lists the backtests.", "horizon")
    subset, _ = set_aside(plan)
    for split_set in draw_split_sets(subset, plan).values():
        # A part left as `None` means all other rows, which would include those set aside.
        splits = (
            split_set.splits if subset.rows is None else in_full(split_set.splits, len(subset.rows))
        )
        return to_positions(splits, subset.dataset.info.positions)
    raise InputError("There are no splits to save: no evaluator resamples.", "evaluators")


def whole_test_file(plan: Plan) -> SplitSet:
    """One split that tests every row of the test file."""
    assert plan.test is not None
    every_row = Split(test=np.arange(len(plan.test)))
    resampling = (_Latest if plan.keeps_order else Holdout)(1.0)
    return SplitSet(population_of(plan.test), [every_row], resampling, 0)
