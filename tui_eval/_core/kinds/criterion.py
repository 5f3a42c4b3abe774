"""Criteria: scores from the fit on all rows alone. Lower is better."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True, kw_only=True)
class FitSummary:
    """One candidate, fitted on all rows. `None` marks what its family does not declare."""

    rows: int
    """In a study with weights, their effective number. The error and likelihood are weighted."""
    classes: int
    """0 for regression."""
    training_error: float
    """The mean squared error, or the error rate."""
    dof: float | None
    log_likelihood: float | None
    vc_dimension: int | None


@dataclass(frozen=True, kw_only=True)
class CriterionContext:
    confidence: float
    warn: Callable[[str, str], None]
    """Adds a warning, by code and message, to the result."""


class Criterion(ABC):
    def prepare(self, fits: Sequence[FitSummary]) -> Self:
        """Override to settle what all candidates share, such as one noise variance."""
        return self

    @abstractmethod
    def score(self, fit: FitSummary, context: CriterionContext) -> float:
        """Raise `NotApplicable`, with the reason, where it has no meaning for this fit."""

    def describe(self) -> str:
        """Its name in the report's prose, after "Candidates were scored by"."""
        return ""
