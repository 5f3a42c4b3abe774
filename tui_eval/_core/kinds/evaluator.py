"""Evaluators: they name a resampling and estimate from its results. They never fit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

import numpy as np

from tui_eval._core.explanations.finding import Finding
from tui_eval._core.kinds.interval import Bounds
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.splitting.splits import Resampling, Split
from tui_eval._core.study.options import Value
from tui_eval._core.support.arrays import Floats, Ints

Part: TypeAlias = Literal["held-out", "training", "all"]

CROSS_VALIDATION_INFLATION = 1.2
"""How much wider than on test rows an interval must be when fits share training rows.

Their held-out losses are then correlated. The factor comes from simulation:
`docs/reference/coverage.md`.
"""


@dataclass(frozen=True, eq=False)
class Estimates:
    """One estimate per candidate. NaN stands for no answer."""

    values: Floats
    bounds: Bounds | None = None


@dataclass(frozen=True, eq=False)
class Fit:
    """What was predicted under one split."""

    split: Split
    held_out: Predictions
    _all_rows: Predictions | None

    @property
    def all_rows(self) -> Predictions:
        if self._all_rows is None:
            raise ValueError("set `uses_training_rows = True` on the evaluator to score these rows")
        return self._all_rows

    @property
    def training(self) -> Predictions:
        """Each training row as often as it was drawn."""
        rows = len(self.all_rows.truth)
        return self.all_rows.on_rows(np.repeat(np.arange(rows), self.split.counts(rows)))


class Evidence(ABC):
    """What is known so far of some candidates under one metric. Arrays run over candidates."""

    metric: Metric
    confidence: float
    classes: int
    """0 for regression."""
    complete: bool
    """False while splits are still being fitted."""

    @abstractmethod
    def training_scores(self) -> Floats:
        """The score of the fit on all rows, on those rows."""

    @abstractmethod
    def no_information_losses(self) -> Floats:
        """That fit's mean loss over all pairs of a true value and a prediction."""

    @abstractmethod
    def held_out_scores(self) -> Floats:
        """Held-out predictions, pooled within each repeat, scored, and averaged over repeats.

        Where test parts overlap it is the mean over rows of each row's mean held-out loss, or,
        for a metric without losses, the mean score of the test parts.
        """

    @abstractmethod
    def split_scores(self, part: Part = "held-out") -> Floats:
        """(candidates, splits), with NaN where undefined.

        Parts other than the held-out one need an overlapping resampling.
        """

    @abstractmethod
    def tallies(self) -> Floats:
        """(candidates, splits): what the evaluator's `tally` returned."""

    @abstractmethod
    def bounds(self, *, inflation: float = 1.0, around: Floats | None = None) -> Bounds:
        """The study's interval around `held_out_scores`, or moved to other scores.

        An `inflation` of 1 suits independent test rows; others need `CROSS_VALIDATION_INFLATION`.
        """

    @abstractmethod
    def warn(self, code: str, message: str) -> None:
        """Adds a warning to the result. Say what to do about it."""


@dataclass(frozen=True, kw_only=True)
class SplitsUsed:
    """The splits that a finished run scored, which may be fewer than the options ask for."""

    count: int
    rows_scored: int
    """How many rows they held out."""
    units: int
    """How many groups there were to split, or else how many rows."""
    classes: int
    """0 for regression."""
    from_file: bool
    """A file supplied them, so the evaluator drew none."""
    group: str | None
    """The name of the column whose groups stayed whole."""
    time: str | None
    """The name of the column that put the rows in order."""


@dataclass(frozen=True)
class Description:
    """What the report's methods say of an evaluator."""

    name: str = ""
    """What follows "was estimated by", such as "10-fold cross-validation"."""
    options: Mapping[str, Value] | None = None
    """Those to state after the name. By default, all that the evaluator has."""
    details: str = ""
    """Whole sentences that come next."""
    intervals: str = ""
    """What it does with the study's intervals, if more than to put one around its estimate."""


class Evaluator(ABC):
    """The general form, which serves many candidates at once."""

    optimistic: ClassVar[bool] = False
    """It scores rows that the model was fitted on, so models that memorise fool it."""
    uses_training_rows: ClassVar[bool] = False
    """`tally` or `measure` looks beyond the held-out rows."""
    sampling_weights: ClassVar[bool] = False
    """Its `tally` or `measure` honours `predictions.weights`. `Evidence` is weighted already."""
    uses_full_fit: ClassVar[bool] = True
    """It may ask for `training_scores`. Where no method does, a race skips the fits on all rows."""

    @abstractmethod
    def resampling(self) -> Resampling | None:
        """`None` where the fit on all rows is enough."""

    def tally(self, fit: Fit, metric: Metric) -> Floats:
        """Override to keep one number of your own per candidate from each split."""
        raise NotImplementedError

    @abstractmethod
    def estimate(self, evidence: Evidence) -> Estimates:
        """Raise `NotApplicable`, with the reason, for a metric that it cannot estimate."""

    def tabulate(
        self, held_out: PredictionSet, estimates: Callable[[Ints], dict[str, Estimate]]
    ) -> Finding:
        """Override to show a table of your own, from the winner's predictions under your splits.

        `estimates(rows)` gives each metric with its interval, on those rows of `held_out`.
        """
        raise NotImplementedError

    def describe(self, splits: SplitsUsed) -> Description:
        """Its words in the report, which otherwise calls it by its name and options."""
        return Description()


class SimpleEvaluator(Evaluator):
    """The easy form: one number from each fit, and an estimate from those numbers."""

    @abstractmethod
    def measure(self, fit: Fit, metric: Metric) -> float:
        """One number for one candidate under one split."""

    @abstractmethod
    def summarise(self, measures: Sequence[float], confidence: float) -> Estimate:
        """From one candidate's measures, in the order of the splits, once all are in."""

    def tally(self, fit: Fit, metric: Metric) -> Floats:
        every = fit._all_rows
        fits = (
            Fit(fit.split, fit.held_out.at(index), every and every.at(index))
            for index in range(len(fit.held_out.values))
        )
        return np.array([self.measure(one, metric) for one in fits], dtype=np.float64)

    def estimate(self, evidence: Evidence) -> Estimates:
        tallies = evidence.tallies()
        if not evidence.complete:
            return Estimates(np.full(len(tallies), np.nan))
        each = [self.summarise(measures, evidence.confidence) for measures in tallies.tolist()]
        values, low, high = np.array([(e.value, e.low, e.high) for e in each], dtype=np.float64).T
        return Estimates(values, (low, high))


def has_tally(evaluator: Evaluator) -> bool:
    return type(evaluator).tally is not Evaluator.tally
