"""Metrics: how predictions are scored."""

from __future__ import annotations

import math
from abc import ABC
from dataclasses import replace
from typing import ClassVar, get_args

import numpy as np

from tui_eval._core.scores.predictions import Output, Predictions, weighted_mean
from tui_eval._core.study.study import Task
from tui_eval._core.support.arrays import Bools, Floats, Ints, Targets
from tui_eval._core.support.errors import NotApplicable


class Metric(ABC):  # noqa: B024 - either of two methods will do
    """Override `losses` where the metric follows from a mean over rows, and `scores` otherwise."""

    tasks: ClassVar[tuple[Task, ...]] = ("regression", "classification")
    needs: ClassVar[Output] = "labels"
    higher_is_better: ClassVar[bool] = False
    lowest: ClassVar[float] = 0.0
    highest: ClassVar[float] = math.inf
    rate: ClassVar[bool] = False
    """Each loss is 0 or 1."""
    forecasts_only: ClassVar[bool] = False
    """It reads what only a forecast's rows have in `predictions.info`."""
    counts_only: ClassVar[bool] = False
    """It is for counts and amounts, so a target that is ever negative is refused."""
    sampling_weights: ClassVar[bool] = False
    """Its own `scores`, `ranked_pairs` and `no_information_loss` honour the study's weights.

    The first is given them in `weights`, and the others read `predictions.weights`. A metric that
    defines only `losses` need not say so, as the host weights those.
    """

    def has_losses(self, classes: int) -> bool:
        """Whether `losses` applies to a target with so many classes (0 for regression)."""
        return type(self).losses is not Metric.losses

    def has_pairs(self) -> bool:
        """Whether it defines `ranked_pairs`."""
        return type(self).ranked_pairs is not Metric.ranked_pairs

    def limits(self, classes: int) -> tuple[float, float]:
        """The lowest and highest score. Override it where they depend on the classes."""
        return self.lowest, self.highest

    def losses(self, predictions: Predictions) -> Floats:
        """(..., rows): each row's loss. Lower is better, whichever way the metric runs."""
        raise NotImplementedError

    def ranked_pairs(self, predictions: Predictions, strata: Ints) -> tuple[Floats, Floats]:
        """For a metric that is the share of pairs of rows ranked right, or a mean of such shares.

        Only rows of one stratum pair up. Returns (..., shares, rows), how many of each row's pairs
        are right, and (shares, rows), how many pairs it is in.
        """
        raise NotImplementedError

    def counts(self, truth: Targets, positive: int | None) -> Bools | None:
        """The rows whose losses count, where not all do."""
        return None

    def from_loss(self, mean_loss: Floats) -> Floats:
        """The metric that a mean loss amounts to."""
        return mean_loss

    def to_loss(self, scores: Floats) -> Floats:
        """The inverse of `from_loss`."""
        return scores

    def scores(self, predictions: Predictions, weights: Floats | None = None) -> Floats:
        """(...): NaN where undefined. `weights` count each row, and broadcast as (..., rows)."""
        counted = self.counts(predictions.truth, predictions.positive)
        if counted is not None:
            weights = counted.astype(np.float64) if weights is None else weights * counted
        return self.from_loss(weighted_mean(self.losses(predictions), weights))

    def score(self, predictions: Predictions) -> float:
        """The score of one model, under the study's weights."""
        return float(self.scores(predictions, predictions.weights))

    def no_information_loss(self, predictions: Predictions) -> Floats | None:
        """(...): the mean loss over all pairs of a true value and a prediction.

        Classes need no more than this default. A regression metric overrides it to allow .632+.
        """
        if not predictions.classes:
            return None
        counted = self.counts(predictions.truth, predictions.positive)
        scored = predictions if counted is None else predictions.on_rows(counted)
        codes, places = np.unique(scored.truth, return_inverse=True)
        sizes, weights = np.bincount(places, scored.weights), predictions.weights
        as_if_all = (
            replace(predictions, truth=np.full_like(predictions.truth, code)) for code in codes
        )
        by_class = [weighted_mean(self.losses(relabelled), weights) for relabelled in as_if_all]
        return np.asarray(np.average(by_class, axis=0, weights=sizes)) if by_class else None

    def describe(self) -> str:
        """Its name in the report's prose, such as "mean squared error"; "" leaves its own name."""
        return ""


def would_ignore_weights(metric: Metric) -> bool:
    """Whether it averages over rows itself, and does not say that it weights them."""
    averaging = ("scores", "score", "ranked_pairs", "no_information_loss")
    has_own = any(getattr(type(metric), name) is not getattr(Metric, name) for name in averaging)
    return has_own and not metric.sampling_weights


def suffices(output: Output, metric: Metric) -> bool:
    return get_args(Output).index(output) >= get_args(Output).index(metric.needs)


def require_output(output: Output, metric: Metric, classes: int) -> None:
    if classes and not suffices(output, metric):
        raise NotApplicable(f"it needs {metric.needs}, and the model gives only {output}")
