"""Ranks in place of values, for scikit-learn's trees.

Those trees work in single precision and treat values within 1e-7 as equal, so a huge offset, tiny
units or one wild value would erase a column. Ranks allow the same splits and have no units.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import Facts, Floats, GridModel, Rows, saved_as


@saved_as("on-ranks")
@dataclass(frozen=True, eq=False)
class OnRanks(GridModel):
    levels: Sequence[Floats]
    """The distinct training values of each column."""
    models: GridModel

    @classmethod
    def fit(cls, fit: Callable[[Rows], GridModel], rows: Rows) -> OnRanks:
        levels = [np.unique(column) for column in rows.x.T]
        return cls(levels, fit(replace(rows, x=_ranks(rows.x, levels))))

    def predict(self, x: Floats) -> Floats:
        return np.asarray(self.models.predict(_ranks(x, self.levels)))

    def facts(self, candidate: int) -> Facts:
        return self.models.facts(candidate)


def _ranks(x: Floats, levels: Sequence[Floats]) -> Floats:
    """A new value lies between its neighbours' ranks, rounded so that halfway stays halfway."""
    ranks = [
        np.interp(values, known, np.arange(len(known)))
        for values, known in zip(x.T, levels, strict=True)
    ]
    return np.column_stack(ranks).round(3)
