"""Scores, per-row losses and resampled scores of held-out predictions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from tui_eval._core.kinds.evaluator import Part
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.results.outcomes import one_row_of_each
from tui_eval._core.scores.losses import LossSummary, summarise_losses
from tui_eval._core.scores.predictions import Predictions, weighted_mean
from tui_eval._core.scores.weights import effective_size
from tui_eval._core.study.options import columns_named
from tui_eval._core.support.arrays import Bools, Floats, Ints, chunks
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.execution.job import ROW_LOSSES
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.scoring.concordance import Concordance
from tui_eval._engine.scoring.pooling import folds_of, has_one_class_folds, has_uneven_folds

_MOST_ROWS_TO_RANK_AGAIN = 2000


@dataclass(frozen=True, eq=False, kw_only=True)
class HeldOut(ABC):
    """Some candidates' held-out results under one metric. Arrays run over candidates first."""

    split_set: SplitSet
    splits_done: int
    metric: Metric
    positive: int | None

    @property
    def has_losses(self) -> bool:
        return self.metric.has_losses(self.split_set.population.classes)

    @property
    def has_calls(self) -> bool:
        """Whether the score follows from the confusion matrix, and `calls` can give that."""
        is_of_labels = self.metric.needs == "labels" and not columns_named(self.metric)
        return is_of_labels and self.split_set.population.classes > 1

    @abstractmethod
    def calls(self) -> tuple[Ints, Ints, Floats]:
        """The mistakes made on the tested rows, for building a confusion matrix.

        Returns the rows, then two (candidates, rows) arrays: the class predicted, and the share of
        the row's tests in which that was wrong. A row is listed once for each repeat that tests it.
        """

    def repeat_count(self) -> int:
        return 1

    @abstractmethod
    def scores(self) -> Floats: ...

    @abstractmethod
    def split_scores(self, part: Part) -> Floats: ...

    @abstractmethod
    def _loss_sums(self) -> tuple[Floats, Ints]:
        """The summed losses of the rows tested so far, and those rows."""

    def row_losses(self) -> tuple[Floats, Ints]:
        """Each counted row's mean held-out loss, and those rows."""
        if not self.has_losses:
            raise NotApplicable("the metric has no per-row losses")
        losses, rows = self._loss_sums()
        times = self.split_set.times_tested(self.splits_done)
        if times.max() > 1:
            losses = losses / times[rows]
        counted = self.metric.counts(self.split_set.population.y[rows], self.positive)
        return (losses, rows) if counted is None else (losses[:, counted], rows[counted])

    def weights_of(self, rows: Ints | Bools) -> Floats | None:
        """How much each of these rows counts, or `None` where the study has no weights."""
        weights = self.split_set.population.weights
        return None if weights is None else weights[rows]

    def loss_terms(self) -> Floats:
        """(candidates, rows): the losses, each as much further from their mean as it weighs."""
        losses, rows = self.row_losses()
        if (weights := self.weights_of(rows)) is None:
            return losses
        mean = weighted_mean(losses, weights)[:, np.newaxis]
        return np.asarray(mean + (losses - mean) * (weights / weights.mean()))

    def effective_count(self, rows: Ints | Bools, units: Ints | None = None) -> float:
        """How many of these rows, or of their units, there are, or their weights are worth."""
        codes = np.arange(len(self.split_set.population))[rows] if units is None else units[rows]
        if (weights := self.weights_of(rows)) is None:
            return len(codes if units is None else np.unique(codes))
        return effective_size(np.bincount(codes, weights))

    def summarise(self, losses: Floats, rows: Ints) -> LossSummary:
        units = self.split_set.units
        own_units = None if units is None else units[rows]
        return summarise_losses(losses, own_units, self._share(), self.weights_of(rows))

    def unit_count(self) -> float:
        """How many independent units (rows, groups or blocks of time) one repeat tests.

        A metric that ranks pairs of rows, such as AUC, is only as precise as its rarer class
        allows. For such a metric, only the units that have a row of that class are counted.
        """
        tested, units = self.split_set.times_tested(self.splits_done) > 0, self.split_set.units
        population = self.split_set.population
        parts = [tested]
        if self.metric.has_pairs() and population.classes:
            parts = [tested & (population.y == code) for code in range(population.classes)]
        counts = [self.effective_count(rows, units) for rows in parts]
        # With many classes, take the second commonest: a tiny class would leave no interval.
        return self._share() * min(sorted(counts)[-2:])

    def class_sizes(self) -> Floats:
        """The effective number of rows of each class that one repeat tests."""
        population = self.split_set.population
        tested = self.split_set.times_tested(self.splits_done) > 0
        classes = (tested & (population.y == code) for code in range(population.classes))
        return np.array([self._share() * self.effective_count(rows) for rows in classes])

    def notes(self) -> list[str]:
        """For each candidate, how its score was computed, where a reader should be told."""
        return []

    def weighted_scores(self, weights: Floats) -> Floats:
        """(candidates, resamples), given (resamples, bins) weights as in `SplitSet.resamples`."""
        losses, rows = self.row_losses()
        bins, count = self.split_set.bins[rows], weights.shape[1]
        if (of_rows := self.weights_of(rows)) is not None:
            losses = losses * of_rows
        sums = np.array([np.bincount(bins, own, count) for own in losses])
        totals = weights @ np.bincount(bins, of_rows, count)
        return self.metric.from_loss(sums @ weights.T / totals)

    @abstractmethod
    def resampled_scores(self) -> Floats:
        """(candidates, resamples): how the score varies with the rows tested."""

    def standard_errors(self) -> Floats:
        """The standard error of each candidate's score, on the metric's scale."""
        if not self.has_losses:
            return np.asarray(np.nanstd(self.resampled_scores(), axis=-1, ddof=1))
        summary, from_loss = self.summarise(*self.row_losses()), self.metric.from_loss
        return np.abs(from_loss(summary.mean + summary.standard_error) - from_loss(summary.mean))

    def _share(self) -> float:
        return 1.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Pooled(HeldOut):
    """Folds and holdouts, whose predictions are kept."""

    predictions: Predictions
    """(candidates, rows), laid out as `SplitSet.tested_rows`."""
    remember: Callable[[Callable[[], Floats]], Floats] = lambda compute: compute()
    """Caches the resampled scores, which intervals, ties and the final estimate all need."""

    def resampled_scores(self) -> Floats:
        return self.remember(lambda: self.weighted_scores(self.split_set.resamples))

    def scores(self) -> Floats:
        if not self.metric.has_pairs():
            return self._pooled_scores()
        return mean_of_defined(np.stack([each.scores() for _, each in self._concordances], axis=-1))

    def calls(self) -> tuple[Ints, Ints, Floats]:
        truth, labels = self.predictions.truth, self.predictions.labels
        return self.split_set.tested_rows[: len(truth)], labels, (labels != truth).astype(float)

    def repeat_count(self) -> int:
        return len(self._repeats())

    def notes(self) -> list[str]:
        if self.metric.needs != "scores" or not has_uneven_folds(self.split_set):
            return []
        if not self._is_within_folds:
            return ["pooled over folds, whose scores may differ in scale"] * len(self.scores())
        return [
            "pairs within a fold only"
            + (f"; pooled over folds, {pooled:.2f}" if abs(pooled - within) >= 0.01 else "")
            for within, pooled in zip(self.scores(), self._pooled_scores(), strict=True)
        ]

    def influences(self) -> Floats:
        """For a metric of pairs, (candidates, rows) terms whose squares sum to the variance."""
        sums = np.zeros((len(self.predictions.values), len(self.split_set.population)))
        defined = [each for each in self._concordances if not np.isnan(each[1].scores()).all()]
        for rows, concordance in defined:
            sums[:, rows] += concordance.influences()
        # Repeats add no rows, so the variance is that of one repeat's.
        return np.asarray(sums / (max(len(defined), 1) * np.sqrt(self._share())))

    def standard_errors(self) -> Floats:
        if self.metric.has_pairs():
            return np.asarray(np.linalg.norm(self.influences(), axis=-1))
        return super().standard_errors()

    def scores_of(self, parts: Iterable[Ints | slice]) -> Floats:
        """(candidates, parts): the score of each part of the predictions."""
        each = map(self.predictions.on_rows, parts)
        return np.stack([self.metric.scores(part, part.weights) for part in each], axis=-1)

    def split_scores(self, part: Part) -> Floats:
        if part != "held-out":
            raise NotApplicable("only an overlapping resampling scores the training rows")
        ends = pairwise(self.split_set.offsets[: self.splits_done + 1])
        return self.scores_of(slice(*run) for run in ends)

    def weighted_scores(self, weights: Floats, thresholds: Floats | None = None) -> Floats:
        """`thresholds`, (candidates, resamples), stand in for the candidates' own."""
        if self.has_losses and thresholds is None:
            return super().weighted_scores(weights)
        if self.metric.has_pairs() and (
            self.split_set.units is not None
            or len(self.predictions.truth) > _MOST_ROWS_TO_RANK_AGAIN
        ):
            bins = self.split_set.bins
            by_repeat = [
                each.weighted_scores(weights, bins[rows]) for rows, each in self._concordances
            ]
            return mean_of_defined(np.stack(by_repeat, axis=-1))
        predictions = self.predictions.at(np.s_[:, np.newaxis])
        bins = self.split_set.bins[self.split_set.tested_rows[: len(predictions.truth)]]
        scores = np.empty((len(predictions.values), len(weights), len(self._repeats())))
        for repeat, run in enumerate(self._repeats()):
            pooled = predictions.on_rows(run)
            for some in chunks(len(weights), len(pooled.values) * len(pooled.truth)):
                if thresholds is not None:
                    pooled = replace(pooled, threshold=thresholds[:, some])
                counts = pooled.weighted(weights[some][:, bins[run]])
                scores[:, some, repeat] = self.metric.scores(pooled, counts)
        return mean_of_defined(scores)

    def _pooled_scores(self) -> Floats:
        return mean_of_defined(self.scores_of(self._repeats()))

    @cached_property
    def _is_within_folds(self) -> bool:
        splits = self.split_set
        return (
            self.metric.has_pairs() and has_uneven_folds(splits) and not has_one_class_folds(splits)
        )

    @cached_property
    def _concordances(self) -> list[tuple[Ints, Concordance]]:
        """For each repeat: its rows, and their pairs."""
        done, units = len(self.predictions.truth), self.split_set.units
        tested, folds = self.split_set.tested_rows[:done], folds_of(self.split_set)[:done]
        found = []
        for run in self._repeats():
            rows, predictions = tested[run], self.predictions.on_rows(run)
            strata = folds[run] - folds[run.start] if self._is_within_folds else np.zeros_like(rows)
            own_units = None if units is None else units[rows]
            found.append((rows, Concordance(self.metric, predictions, strata, own_units)))
        return found

    def _loss_sums(self) -> tuple[Floats, Ints]:
        losses = self.metric.losses(self.predictions)
        tested = self.split_set.tested_rows[: losses.shape[-1]]
        if len(self._repeats()) == 1:
            return losses, tested
        sums = np.zeros((len(losses), len(self.split_set.population)))
        for run in self._repeats():
            sums[:, tested[run]] += losses[:, run]
        rows = np.flatnonzero(self.split_set.times_tested(self.splits_done))
        return sums[:, rows], rows

    def _repeats(self) -> list[slice]:
        return [run for run in self.split_set.repeats if run.start < len(self.predictions.truth)]

    def _share(self) -> float:
        distinct = np.count_nonzero(self.split_set.times_tested(self.splits_done))
        return float(len(self.predictions.truth) / len(self._repeats()) / distinct)


@dataclass(frozen=True, eq=False, kw_only=True)
class OutOfBag(HeldOut):
    """Bootstraps, of which only per-sample scores and per-row sums are kept."""

    entry: Callable[[str], Floats]

    @property
    def has_calls(self) -> bool:
        return super().has_calls and self.has_losses and self.split_set.population.classes == 2

    def calls(self) -> tuple[Ints, Ints, Floats]:
        """With two classes, a row's mean loss tells how often it was given the other."""
        losses, rows = self.row_losses()
        truth = self.split_set.population.y[rows].astype(np.intp)
        stakes = self.metric.losses(one_row_of_each(np.arange(4), 2, self.positive)).reshape(2, 2)
        right, wrong = stakes[truth, truth], stakes[truth, 1 - truth]
        shares = (losses - right) / np.where(wrong == right, np.inf, wrong - right)
        return rows, np.broadcast_to(1 - truth, losses.shape), shares.clip(0, 1)

    def scores(self) -> Floats:
        if not self.has_losses:
            return mean_of_defined(self.split_scores("held-out"))
        losses, rows = self.row_losses()
        return self.metric.from_loss(weighted_mean(losses, self.weights_of(rows)))

    def split_scores(self, part: Part) -> Floats:
        return self.entry(part)

    def resampled_scores(self) -> Floats:
        return self.split_scores("held-out")

    def _loss_sums(self) -> tuple[Floats, Ints]:
        rows = np.flatnonzero(self.split_set.times_tested(self.splits_done))
        return self.entry(ROW_LOSSES)[:, rows], rows


def mean_of_defined(scores: Floats) -> Floats:
    """Over the last axis, passing over NaN."""
    defined = ~np.isnan(scores)
    return weighted_mean(np.where(defined, scores, 0.0), defined.astype(np.float64))
