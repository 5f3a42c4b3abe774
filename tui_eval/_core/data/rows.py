"""What a family is fitted on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_eval._core.support.arrays import Bools, Floats, Ints, Targets
from tui_eval._core.support.saved_names import saved_as
from tui_eval._core.support.seeds import derive_rng

_BLANK: Any = None
"""The default of a field of `Columns`. It becomes False, "" or () for every column."""


@saved_as("columns")
@dataclass(frozen=True, eq=False)
class Columns:
    """What each column of a feature matrix is. Every field has one entry for each column."""

    feature: Ints
    """The feature that the column comes from. A category's levels share one."""
    is_level: Bools
    """Whether it is the 0/1 column of one level of a category."""
    _: KW_ONLY
    is_code: Bools = _BLANK
    """Whether it holds a whole category in one column, as codes: level numbers from 0."""
    is_text: Bools = _BLANK
    """Whether it is one of the columns of a free text, which hold its words' codes, then zeros."""
    is_date: Bools = _BLANK
    """Whether it counts days since 1970."""
    is_time: Bools = _BLANK
    """Whether it is the study's time, as a date or as a number."""
    has_gaps: Bools = _BLANK
    """Whether it is a number that may be NaN, in these rows or in those to predict."""
    has_many_levels: Bools = _BLANK
    """Whether it holds the codes of a category that has too many levels for a 0/1 column each."""
    feature_names: NDArray[np.object_] = _BLANK
    levels: NDArray[np.object_] = _BLANK
    """The levels that it stands for: all for codes, one for a 0/1 column, none for a number."""

    def __post_init__(self) -> None:
        for each in fields(self)[2:]:
            if getattr(self, each.name) is _BLANK:
                blank = {"feature_names": "", "levels": ()}.get(each.name, False)
                entries = np.empty(len(self.feature), bool if blank is False else object)
                entries.fill(blank)
                object.__setattr__(self, each.name, entries)
        _check_lengths(vars(self), "columns.take or Columns.numbers", "columns")

    @classmethod
    def numbers(cls, names: Sequence[str]) -> Columns:
        """Numeric columns, each a feature of its own."""
        count = len(names)
        return cls(np.arange(count), np.zeros(count, bool), feature_names=np.array(names, object))

    @classmethod
    def category(cls, name: str, levels: Sequence[str]) -> Columns:
        """One column of codes."""
        entry = np.fromiter([tuple(levels)], object)
        return replace(cls.numbers([name]), is_code=np.ones(1, bool), levels=entry)

    @property
    def is_number(self) -> Bools:
        return ~(self.is_level | self.is_code | self.is_text)

    @property
    def names(self) -> list[str]:
        """Each column's feature, or FEATURE=LEVEL for a 0/1 column."""
        described = zip(self.feature_names, self.levels, self.is_level, strict=True)
        return [
            f"{name}={own[0] or '(empty)'}" if is_level and own else name
            for name, own, is_level in described
        ]

    def take(self, which: Bools | Ints) -> Columns:
        return Columns(**{name: entries[which] for name, entries in vars(self).items()})

    def plus(self, *others: Columns) -> Columns:
        """These columns, followed by those of new features."""
        parts, features = (self, *others), [self.feature]
        for other in others:
            features.append(other.feature + np.concatenate(features).max(initial=-1) + 1)
        joined = {name: np.concatenate([vars(part)[name] for part in parts]) for name in vars(self)}
        return replace(Columns(**joined), feature=np.concatenate(features))

    def without_first_levels(self) -> Bools:
        """The columns to keep so that no category is collinear with an intercept."""
        starts_feature = np.diff(self.feature, prepend=-1) != 0
        keep: Bools = ~(self.is_level & starts_feature)
        return keep


@saved_as("rows")
@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """One training part, encoded as the family's traits ask. The arrays are read-only."""

    x: Floats
    y: Targets
    weights: Floats
    """Positive. A weight of 2 means the row twice. All 1 unless the family asks for them."""
    classes: int
    """How many the whole dataset has, which can be more than these rows show; 0 for regression."""
    columns: Columns
    origin: Ints
    """Equal for copies of a row and for rows of a group. An inner split keeps them together."""
    seed: int
    """The only source of randomness that a fit may use."""
    times: Floats | None = None
    """Each row's place in time, where the study keeps an order that inner splits must keep too."""
    weighted: bool = False
    """`weights` hold the study's own, so they are any positive numbers and stand for no copies.

    Only a family or a step that sets `sampling_weights` is given such rows.
    """

    def __post_init__(self) -> None:
        names = ("y", "x", "weights", "origin", "times")
        _check_lengths({name: getattr(self, name) for name in names}, "rows.take", "rows")

    def __len__(self) -> int:
        return len(self.y)

    def take(self, which: Bools | Ints) -> Rows:
        return replace(
            self,
            x=self.x[which],
            y=self.y[which],
            weights=self.weights[which],
            origin=self.origin[which],
            times=None if self.times is None else self.times[which],
        )

    def take_columns(self, which: Bools | Ints) -> Rows:
        return replace(self, x=self.x[:, which], columns=self.columns.take(which))

    def reweighted(self, weights: Floats | Ints, *, seed: int) -> Rows:
        """These rows under new weights. Rows whose new weight is zero are left out."""
        rows = replace(self, weights=weights.astype(np.float64), seed=seed)
        return rows if weights.all() else rows.take(weights > 0)

    def resampled(self) -> Rows:
        """A sample drawn by weight, whose whole weights say how often each row was drawn.

        The draw is systematic, so a row comes up as often as its weight says, rounded up or down.
        """
        rng = derive_rng(self.seed, "by weight")
        order = rng.permutation(len(self))
        reached = self.weights[order].cumsum()
        size = max(round(reached[-1]), len(self))
        counts = np.empty(len(self))
        counts[order] = np.diff(np.floor(reached / reached[-1] * size + rng.random()), prepend=0)
        return replace(self.reweighted(counts, seed=self.seed), weighted=False)

    def repeated(self) -> Rows:
        """Each row repeated as often as its weight says, for a family that takes no weights."""
        if (self.weights == 1).all():
            return self
        counts = self.weights.astype(np.intp)
        if (counts != self.weights).any():
            raise ValueError("only whole weights can be turned into repeated rows")
        copies = self.take(np.repeat(np.arange(len(self)), counts))
        return replace(copies, weights=np.ones(len(copies)))


def _check_lengths(arrays: Mapping[str, Any], remedy: str, noun: str) -> None:
    """A field that kept its old length through a `replace` would describe the wrong entries."""
    (first, count), *others = ((name, len(a)) for name, a in arrays.items() if a is not None)
    for name, length in others:
        if length != count:
            raise ValueError(
                f'it made {noun} whose "{first}" has {count:,} entries and whose "{name}" has '
                f"{length:,}. Its plugin must change the number of {noun} with {remedy}"
            )


@saved_as("scaling")
@dataclass(frozen=True, eq=False)
class Scaling:
    """Standardises columns by a training part's means and population deviations."""

    centre: Floats
    scale: Floats
    """Infinite for a constant column, which thus becomes 0 on any row."""

    @classmethod
    def of(cls, x: Floats, weights: Floats) -> Scaling:
        # Subtracting the first row keeps the digits of a column with a huge offset, and makes a
        # constant column exactly 0.
        shifted = x - x[0]
        shares = weights / weights.sum()
        mean = shares @ shifted
        shifted -= mean
        with np.errstate(over="ignore"):
            deviation = np.sqrt(shares @ np.square(shifted, out=shifted))
        # Squaring overflows or underflows for extreme columns. `hypot` does not square.
        if (lost := (deviation < 1e-140) | (deviation > 1e140)).any():
            gaps = x[:, lost] - x[0, lost] - mean[lost]
            deviation[lost] = np.hypot.reduce(gaps * np.sqrt(shares)[:, None], initial=0)
        return cls(x[0] + mean, np.where(deviation > 0, deviation, np.inf))

    def apply(self, x: Floats) -> Floats:
        standardised = x - self.centre
        standardised /= self.scale
        return standardised
