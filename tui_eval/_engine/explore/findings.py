"""The results of explorations, as plain values. Imports nothing heavy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.study.study import Study


@dataclass(frozen=True, kw_only=True)
class Contender:
    candidate: int
    wins: int
    score: Estimate
    """Its mean over the rounds, with the lowest and the highest."""


@dataclass(frozen=True, kw_only=True)
class Wins:
    rounds: int
    planned: int
    contenders: tuple[Contender, ...]
    """Those that won a round, most often first."""


@dataclass(frozen=True, kw_only=True)
class SplitCountPoint:
    evaluator: str
    count: int
    """The number of folds or of bootstrap samples."""
    winner: int
    estimate: Estimate


@dataclass(frozen=True)
class Widened:
    study: Study
    """The study with the methods added. The one that selects is unchanged."""
    left_out: Mapping[str, str]
    """Each method that was not added, with the reason."""


@dataclass(frozen=True, kw_only=True)
class MethodRecord:
    """How one method of choosing did. Errors are root mean squares, or error rates."""

    method: str
    samples: int
    """Those on which it picked a candidate."""
    true_error: float
    """The mean of its picks' true errors."""
    bias: float | None
    """The mean of its estimate less its pick's true error. A criterion makes no estimate."""
    spread: float | None
    """The standard deviation of that difference."""
    coverage: float | None
    """The share of its intervals that held its pick's true error."""
    fits: int
    """How many it takes on one sample, were each model fitted plainly."""


@dataclass(frozen=True, kw_only=True)
class Contest:
    samples: int
    planned: int
    lowest: float
    """The mean true error of each sample's best candidate."""
    methods: tuple[MethodRecord, ...]
    """The worst first."""
