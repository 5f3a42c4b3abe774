"""The stability of the winner: the selection, made again on new splits of the same rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.seeds import derive_seed, fingerprint
from tui_eval._engine.explore.findings import Contender, Wins
from tui_eval._engine.explore.variant import Runner, without_final
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.draw_splits import draw_split_sets
from tui_eval._engine.resampling.subset import RowSubset

_ROUNDS = 20


def reshuffle(plan: Plan, run: Runner) -> Iterator[Wins]:
    """Yields the count of wins after each round. Raises `InputError` if no split is random."""
    plan = without_final(plan).for_selection_only()
    if not plan.resamplings or _splits_under(plan, 0) == _splits_under(plan, 1):
        raise InputError(
            f"There is nothing to reshuffle: {plan.select_by} draws no splits at random. "
            "Select by an evaluator that does, in the Plan tab.",
            "select_by",
        )
    wins, scores = Counter[int](), []
    for number in range(_ROUNDS):
        seed = derive_seed(plan.study.seed, "reshuffle", number)
        result = run(replace(plan, study=replace(plan.study, seed=seed)))
        assert result.selected is not None
        estimates = (row.estimate(plan.select_by, plan.metric_name) for row in result.candidates)
        wins[result.selected.index] += 1
        scores.append(np.array([estimate.value for estimate in estimates], dtype=np.float64))
        contenders = (
            Contender(candidate=index, wins=count, score=_spread(np.array(scores)[:, index]))
            for index, count in wins.most_common()
        )
        yield Wins(rounds=number + 1, planned=_ROUNDS, contenders=tuple(contenders))


def _spread(scores: Floats) -> Estimate:
    return Estimate(float(np.nanmean(scores)), float(np.nanmin(scores)), float(np.nanmax(scores)))


def _splits_under(plan: Plan, seed: int) -> str:
    (split_set,) = draw_split_sets(RowSubset(plan.dataset, seed), plan).values()
    return fingerprint(split_set.tested_rows)
