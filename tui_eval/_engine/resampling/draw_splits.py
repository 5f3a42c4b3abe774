"""Drawing the splits of a subset, or taking them from a splits file.

How folds, holdouts and bootstrap samples are dealt is in `_core/splitting/resamplings.py`.
"""

from __future__ import annotations

from tui_eval._core.splitting.rolling_origins import up_to_the_origin
from tui_eval._core.splitting.splits import Resampling
from tui_eval._core.support.errors import as_input_error
from tui_eval._core.support.seeds import derive_rng, derive_seed
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.plan.score_only import EveryRow
from tui_eval._engine.resampling.given_splits import checked, to_rows
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import RowSubset


def draw_splits(subset: RowSubset, resampling: Resampling, purpose: str = "") -> SplitSet:
    key = (subset.key, purpose, repr(resampling))
    splits = resampling.draw(subset.population, derive_rng(*key))
    if not isinstance(resampling, EveryRow):
        splits = checked(splits, subset.population)
    if subset.population.origins is not None:
        splits = checked(
            [up_to_the_origin(s, subset.population) for s in splits], subset.population
        )
    return SplitSet(subset.population, splits, resampling, derive_seed(*key))


def draw_split_sets(subset: RowSubset, plan: Plan) -> dict[Resampling, SplitSet]:
    """One split set for each distinct resampling of the plan."""
    split_sets: dict[Resampling, SplitSet] = {}
    for key, resampling in plan.resamplings.items():
        if plan.given_splits is not None and not split_sets:
            with as_input_error("splits", "In the splits file"):
                given = to_rows(plan.given_splits, subset.dataset.info.positions)
                seed = derive_seed(subset.key, "", repr(resampling))
                splits = checked(given, subset.population)
                split_sets[resampling] = SplitSet(subset.population, splits, resampling, seed)
        elif resampling not in split_sets:
            with as_input_error("evaluators", key):
                split_sets[resampling] = draw_splits(subset, resampling)
    selecting = plan.resamplings.get(plan.select_by)
    if plan.races and selecting is not None and selecting.ordered:
        # A race starts with the latest block. The earliest trains on too few rows to judge by.
        drawn, rows = split_sets[selecting], len(subset.population)
        latest_first = sorted(drawn.splits, key=lambda split: -split.counts(rows).sum())
        split_sets[selecting] = SplitSet(subset.population, latest_first, selecting, drawn.seed)
    return split_sets
