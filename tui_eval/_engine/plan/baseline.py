"""The model to beat: the mean, or the commonest class."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.rows import Rows
from tui_eval._core.kinds.family import Facts, Family, Model, Traits
from tui_eval._core.splitting.block import Block
from tui_eval._core.support.arrays import Floats, Targets, chunks
from tui_eval._core.support.saved_names import saved_as
from tui_eval._engine.plan.plan import Candidate, Plan
from tui_eval._host.configured import Configured


def baseline_for(plan: Plan, dataset: Dataset) -> Candidate:
    """The baseline, as a candidate.

    It is computed once from all rows. If it were refitted without each test part, leave-one-out on
    balanced classes would make it wrong on every row. In time order it is refitted, as it must not
    know the future. Under costs it predicts the class that costs less.
    """
    keeps_order, costs = plan.keeps_order, plan.costs
    of_all_rows = _Constant.of(dataset.y_to_fit, len(dataset.classes), dataset.info.fit_weights)
    codes = bool((dataset.columns.has_many_levels | dataset.columns.is_text).all())
    baseline: Family = _Refitted(codes) if keeps_order else _Fixed(codes, of_all_rows)
    if keeps_order:
        says = f"the past's {'commonest class' if dataset.classes else 'mean'}"
        says = "the past's cheaper call" if costs else says
    elif costs and (positive := dataset.positive) is not None:
        calls_all = (
            np.average(dataset.y == positive, weights=dataset.info.weights) >= costs.break_even
        )
        says = f"always {dataset.classes[positive if calls_all else 1 - positive]}"
    elif dataset.classes:
        says = f"always {dataset.classes[int(np.argmax(of_all_rows.answer))]}"
    else:
        says = "always the mean"
    says = dataset.framing.baseline or says
    return Candidate(-1, -1, Configured(f"baseline ({says})", baseline, {}), baseline.traits())


@saved_as("constant")
@dataclass(frozen=True)
class _Constant(Model):
    answer: float | tuple[float, ...]
    """The mean, or each class's share."""

    @classmethod
    def of(cls, y: Targets, classes: int, weights: Floats | None) -> _Constant:
        if not classes:
            return cls(float(np.average(y, weights=weights)))
        sizes = np.bincount(y, weights, classes)
        return cls(tuple((sizes / sizes.sum()).tolist()))

    def repeated(self, rows: int) -> Floats:
        return np.full((rows, *np.shape(self.answer)), self.answer)

    def predict(self, x: Floats) -> Floats:
        return self.repeated(len(x))

    def facts(self) -> Facts:
        return Facts(dof=max(np.size(self.answer) - 1, 1))


@dataclass(frozen=True)
class _Refitted(Family):
    takes_codes: bool
    """It reads no feature, but a family that could be given none of them would be refused."""

    sampling_weights = True

    def traits(self) -> Traits:
        takes_all = self.takes_codes
        return Traits(output="probabilities", likelihood=True, codes=takes_all, text=takes_all)

    def fit(self, rows: Rows) -> Model:
        return _Constant.of(rows.y, rows.classes, rows.weights if rows.weighted else None)


@dataclass(frozen=True)
class _Fixed(_Refitted):
    model: _Constant

    def fit(self, rows: Rows) -> Model:
        return self.model

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: Block) -> Iterator[Floats]:
        for run in chunks(len(block), len(block.y)):
            rows = sum(len(block.asked(split)) for split in range(run.start, run.stop))
            yield np.stack([baseline.model.repeated(rows) for baseline in grid])
