"""What a family is fitted on."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.arrays import Bools, Floats, Ints, Targets


@dataclass(frozen=True, eq=False)
class Columns:
    """What each column of a feature matrix is."""

    feature: Ints
    """The feature that the column comes from. A category's levels share one."""
    is_level: Bools
    """Whether it is the 0/1 column of one level of a category."""

    def take(self, which: Bools | Ints) -> Columns:
        return Columns(self.feature[which], self.is_level[which])

    def without_first_levels(self) -> Bools:
        """The columns to keep so that no category is collinear with an intercept."""
        starts_feature = np.diff(self.feature, prepend=-1) != 0
        keep: Bools = ~(self.is_level & starts_feature)
        return keep


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """One training part, with its gaps filled. The arrays are read-only."""

    x: Floats
    y: Targets
    weights: Floats
    """Positive. A weight of 2 means the row twice. All 1 unless the family declares `weights`."""
    classes: int
    """How many the whole dataset has, which can be more than these rows show; 0 for regression."""
    columns: Columns
    origin: Ints
    """Equal for copies of a row and for rows of a group. An inner split keeps them together."""
    seed: int
    """The only source of randomness that a fit may use."""

    def __len__(self) -> int:
        return len(self.y)

    def take(self, which: Bools | Ints) -> Rows:
        return replace(
            self,
            x=self.x[which],
            y=self.y[which],
            weights=self.weights[which],
            origin=self.origin[which],
        )

    def take_columns(self, which: Bools | Ints) -> Rows:
        return replace(self, x=self.x[:, which], columns=self.columns.take(which))

    def reweighted(self, weights: Floats | Ints, *, seed: int) -> Rows:
        """These rows under new weights, less those whose weight is zero."""
        rows = replace(self, weights=weights.astype(np.float64), seed=seed)
        return rows if weights.all() else rows.take(weights > 0)

    def repeated(self) -> Rows:
        """Whole weights as that many copies of each row."""
        if (self.weights == 1).all():
            return self
        counts = self.weights.astype(np.intp)
        if (counts != self.weights).any():
            raise ValueError("only whole weights can be turned into repeated rows")
        copies = self.take(np.repeat(np.arange(len(self)), counts))
        return replace(copies, weights=np.ones(len(copies)))


@dataclass(frozen=True, eq=False)
class Scaling:
    """Standardises columns by a training part's means and population deviations."""

    centre: Floats
    scale: Floats
    """Infinite for a constant column, which thus becomes 0 on any row."""

    @classmethod
    def of(cls, x: Floats, weights: Floats) -> Scaling:
        # Measuring from a row keeps digits under a huge offset, and makes a constant exactly 0.
        shifted = x - x[0]
        shares = weights / weights.sum()
        mean = shares @ shifted
        shifted -= mean
        deviation = np.sqrt(shares @ np.square(shifted, out=shifted))
        return cls(x[0] + mean, np.where(deviation > 0, deviation, np.inf))

    def apply(self, x: Floats) -> Floats:
        standardised = x - self.centre
        standardised /= self.scale
        return standardised
