"""The models that predicted the held-out rows, refitted for diagnostics to predict with."""

from __future__ import annotations

import numpy as np

from tui_eval._core.models.winner import FittedWinner
from tui_eval._core.results.result import CandidateResult
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.splitting.resamplings import KFold
from tui_eval._core.support.arrays import Ints
from tui_eval._core.support.seeds import derive_rng
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.final.refit import TrainingPart, fit_on, refit
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.draw_splits import draw_split_sets, draw_splits
from tui_eval._engine.resampling.set_aside import set_aside
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import RowSubset

_MOST_FOLDS = 30
"""With more folds than this, as under leave-one-out, they are merged into ten."""


class FoldModels:
    """The winner as fitted for each fold. They are fitted when first needed, and then kept."""

    def __init__(
        self,
        plan: Plan,
        row: CandidateResult,
        held_out: PredictionSet,
        scheduler: Scheduler,
    ) -> None:
        self._plan, self._row, self._scheduler = plan, row, scheduler
        self._models: dict[int, FittedWinner] = {}
        self.folds = held_out.folds
        """Which model may predict each held-out row."""
        if held_out.source == "test":
            self._models[0] = refit(plan, row, scheduler)
            return
        self._subset, self._split_set = _held_out_splits(plan)
        tested = self._split_set.tested_rows[self._split_set.repeats[0]]
        places = np.zeros(len(self._subset.dataset), dtype=np.intp)
        places[tested] = np.arange(len(tested))
        rows = self._subset.dataset.info.positions.searchsorted(held_out.positions)
        self._splits: Ints = self._split_set.offsets.searchsorted(places[rows], "right") - 1
        if (count := int(self.folds.max()) + 1) > _MOST_FOLDS:
            order = np.arange(count)
            if not self._split_set.ordered:
                order = derive_rng(self._split_set.seed, "merged folds").permutation(count)
            self.folds = (order * KFold.folds // count)[self.folds]

    def __getitem__(self, fold: int) -> FittedWinner:
        if fold not in self._models:
            # Whoever asks for one fold asks for the others next, and workers can share those.
            folds = np.unique(self.folds).tolist()
            models = fit_on(self._plan, self._row, [*map(self._part, folds)], self._scheduler)
            self._models = dict(zip(folds, models, strict=True))
        return self._models[fold]

    def _part(self, fold: int) -> TrainingPart:
        rows, split_set = len(self._subset.dataset), self._split_set
        first, *merged = np.unique(self._splits[self.folds == fold]).tolist()
        counts = split_set.splits[first].counts(rows)
        for split in merged:
            counts = np.minimum(counts, split_set.splits[split].counts(rows))
        return TrainingPart(self._subset, counts, split_set.seed + first)


def _held_out_splits(plan: Plan) -> tuple[RowSubset, SplitSet]:
    """Draws again the splits that gave the winner's held-out predictions."""
    subset, aside = set_aside(plan)
    if aside is not None:
        return RowSubset(plan.dataset, plan.study.seed), aside
    resamplings = (plan.resamplings.get(key) for key in (plan.select_by, *plan.evaluators))
    folds = next((each for each in resamplings if each is not None and not each.overlapping), None)
    if folds is None:
        return subset, draw_splits(subset, plan.folds(KFold.folds))
    return subset, draw_split_sets(subset, plan)[folds]
