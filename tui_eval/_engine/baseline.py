"""The model to beat: the mean, or the commonest class, of all rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval._core.arrays import Floats, chunks
from tui_eval._core.block import Block
from tui_eval._core.dataset import Dataset
from tui_eval._core.kinds.family import Facts, Family, Model, Traits
from tui_eval._core.rows import Rows
from tui_eval._engine.plan import Candidate
from tui_eval._host.specs import Configured


def baseline_for(dataset: Dataset) -> Candidate:
    if dataset.classes:
        sizes = np.bincount(dataset.y, minlength=len(dataset.classes))
        baseline = _Baseline(tuple((sizes / len(dataset)).tolist()))
        always = dataset.classes[sizes.argmax()]
    else:
        baseline, always = _Baseline(float(dataset.y.mean())), "the mean"
    family: Configured[Family] = Configured(f"baseline (always {always})", baseline, {})
    return Candidate(-1, -1, family, baseline.traits())


@dataclass(frozen=True)
class _Baseline(Family, Model):
    """It is never refitted: it would then be wrong on every left-out row of a balanced file."""

    answer: float | tuple[float, ...]
    """The mean, or each class's share."""

    def traits(self) -> Traits:
        return Traits(output="probabilities", weights=True, likelihood=True)

    def fit(self, rows: Rows) -> Model:
        return self

    def predict(self, x: Floats) -> Floats:
        return self._repeated(len(x))

    def facts(self) -> Facts:
        return Facts(dof=max(np.size(self.answer) - 1, 1))

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: Block) -> Iterator[Floats]:
        for run in chunks(len(block), len(block.y)):
            rows = sum(len(block.asked(split)) for split in range(run.start, run.stop))
            yield np.stack([baseline._repeated(rows) for baseline in grid])

    def _repeated(self, rows: int) -> Floats:
        return np.full((rows, *np.shape(self.answer)), self.answer)
