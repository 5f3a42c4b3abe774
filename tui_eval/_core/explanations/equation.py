"""A linear model's equation, in terms that a reader can work out from a row of the file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tui_eval._core.data.rows import Columns
from tui_eval._core.support.arrays import Floats


@dataclass(frozen=True)
class Term:
    """A number, or one level of a category, which counts 1 in the rows that have it."""

    name: str
    level: str | None = None
    is_date: bool = False
    fill: float | None = None
    """What a gap counts as."""
    limits: tuple[float, float] | None = None
    """The range that the number is held within."""

    @classmethod
    def of(cls, columns: Columns) -> list[Term]:
        """One for each column of a matrix."""
        described = zip(
            columns.feature_names, columns.levels, columns.is_level, columns.is_date, strict=True
        )
        return [
            cls(name, levels[0] if is_level else None, bool(is_date))
            for name, levels, is_level, is_date in described
        ]


@dataclass(frozen=True, eq=False, kw_only=True)
class Equation:
    """Intercept + Σ slope × term: one sum for a number, or one for each class's softmax."""

    terms: Sequence[Term]
    intercepts: Floats
    """(sums,)."""
    slopes: Floats
    """(sums, terms)."""
    notes: Sequence[str] = ()
    """What else a reader must do to get the model's prediction."""
    constants: Mapping[str, float] = field(default_factory=dict)
    """The numbers that those notes name."""
    log_link: bool = False
    """The sum for a number is the logarithm of its prediction."""

    def substituted(
        self, places: Sequence[int], terms: Sequence[Term], offsets: Floats, weights: Floats
    ) -> Equation:
        """Without the terms at `places`, which equal `offsets + weights @ terms`."""
        gone = self.slopes[:, places]
        return replace(
            self,
            terms=[*np.delete(np.array(self.terms, object), places), *terms],
            intercepts=self.intercepts + gone @ offsets,
            slopes=np.hstack([np.delete(self.slopes, places, axis=1), gone @ weights]),
        )
