"""The warning of a feature that gives the target away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval._core.support.arrays import Bools, Ints
from tui_eval._core.support.notice import Notice
from tui_eval._data.dataset.target import Target
from tui_eval._data.table import Column, listed

_SAMPLE_ROWS = 5_000
_FEWEST_ROWS = 20
_LEAK_SHARE_OF_CLASSES = 0.02
_LEAK_SHARE_OF_RANKS = 0.002


@dataclass(frozen=True, eq=False)
class _TargetSample:
    """The classes, or the ranks of the targets, of a sample of rows.

    The disorder of some order of the rows is how much the targets of neighbouring rows differ. A
    column that gives the target away leaves almost none when the rows are sorted by it.
    """

    y: Ints
    rows: Ints
    has_classes: bool

    @classmethod
    def of(cls, target: Target) -> Self:
        # Shuffled, so that tied values do not keep the order of a file that is sorted by its
        # target.
        sample = np.random.default_rng(0).permutation(len(target.y))[:_SAMPLE_ROWS]
        y = target.y[sample]
        codes = y.astype(np.int64) if target.classes else np.searchsorted(np.sort(y), y)
        return cls(codes, target.rows[sample], bool(target.classes))

    @property
    def least(self) -> float:
        """The disorder of rows sorted by the target itself."""
        ordered = np.sort(self.y)
        return self.disorder(ordered[1:] - ordered[:-1])

    @property
    def room(self) -> float:
        """How much more disorder a random order has than `least`; 0 if too little to judge."""
        y = self.y
        if self.has_classes:
            chance = len(y) * (1 - np.square(np.bincount(y) / len(y)).sum())
        else:
            chance = 2 * len(y) * y.var()
        room = float(chance) - self.least
        return room if len(y) >= _FEWEST_ROWS and room >= _FEWEST_ROWS / 3 else 0.0

    def disorder(self, steps: Ints) -> float:
        return float(np.count_nonzero(steps) if self.has_classes else steps @ steps)

    def steps_along(self, column: Column) -> tuple[Ints, Bools]:
        """From each row to the next in the column's order, and whether the column ties there."""
        values = np.fmin(column.values[self.rows], np.inf)  # Gaps come last, and tie.
        order = values.argsort(kind="stable")
        y, values = self.y[order], values[order]
        return y[1:] - y[:-1], values[1:] == values[:-1]


def leaking_features(features: Sequence[Column], target: Target) -> Iterator[Notice]:
    """A feature gives the target away if sorting by it leaves almost no disorder."""
    sample = _TargetSample.of(target)
    least = sample.least
    allowed = sample.room * (_LEAK_SHARE_OF_CLASSES if target.classes else _LEAK_SHARE_OF_RANKS)

    def gives_away(column: Column) -> bool:
        steps, tied = sample.steps_along(column)
        # Labels have no order, so only rows that share one are compared.
        if np.count_nonzero(tied) > 0.75 * len(tied):
            return sample.disorder(steps[tied]) <= allowed
        return sample.disorder(steps) - least <= allowed

    if allowed and (names := [column.name for column in features if gives_away(column)]):
        yield Notice(
            "leakage",
            f"The target follows almost exactly from {listed(names)}. If that is not known "
            "before the target is, the estimates are far too good: leave it out with --drop.",
        )
