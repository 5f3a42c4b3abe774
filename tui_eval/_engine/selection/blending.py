"""Learning a blend's weights from held-out predictions, and scoring it on other rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tui_eval._core.kinds.combiner import Members
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.support.arrays import Floats, Ints, ordinary_unit, read_only
from tui_eval._core.support.errors import NotApplicable
from tui_eval._core.support.seeds import derive_rng
from tui_eval._engine.plan.blends import blendable
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.scoring.benchmark import Benchmark

_MOST_PARTS = 10
_PARTS_OF_ONE_SPLIT = 5
# A blend has few weights, so a sample of this many predictions is enough to learn them.
_MOST_ROWS = 20_000


class Blender:
    """The members' held-out predictions under one split set, from which weights are learnt."""

    def __init__(
        self,
        benchmark: Benchmark,
        blend: Candidate,
        among: Sequence[Candidate],
        split_set: SplitSet,
        splits: int | None = None,
    ) -> None:
        """Raises `NotApplicable` where no candidate is left to blend."""
        assert blend.combiner is not None
        self._benchmark, self._combiner, self._split_set = benchmark, blend.combiner, split_set
        self.members = [
            each
            for each in blendable(among, benchmark.plan)
            if not benchmark.has_failed(each) and each not in benchmark.dropped
        ]
        if not self.members:
            raise NotApplicable("every candidate that it could use failed or was dropped")
        self._held_out = replace(benchmark.pooled(self.members, split_set, splits), threshold=None)
        self._metric = _smooth(benchmark.plan.metric, self._held_out.classes)

    def weights(self, counts: Floats | None = None) -> Floats:
        """Each member's weight, summing to 1. `counts` weights the predictions learnt from."""
        counts = np.ones(len(self._held_out.truth)) if counts is None else counts
        counts = self._held_out.weighted(counts)
        rows = np.flatnonzero(counts)
        if len(rows) > _MOST_ROWS:
            rng = derive_rng(self._split_set.seed, "blend")
            rows = np.sort(rng.choice(rows, _MOST_ROWS, replace=False))
        if not len(rows):
            return np.full(len(self.members), 1 / len(self.members))
        used, shares = self._held_out.on_rows(rows), counts[rows] / counts[rows].sum()

        def loss(values: Floats) -> Floats:
            means = self._metric.losses(replace(used, values=values)) @ shares
            return np.where(np.isnan(means), np.inf, means)

        grids = np.array([member.grid for member in self.members])
        members = Members(values=read_only(used.values), grids=grids, loss=loss)
        with self._benchmark.notices.guard(self._combiner):
            weights = np.asarray(self._combiner.instance.weights(members), dtype=np.float64)
            if (
                weights.shape != grids.shape
                or (weights < 0).any()
                or not 0 < weights.sum() < np.inf
            ):
                raise ValueError("it must give each member a weight, none negative and not all 0")
        return np.asarray(weights / weights.sum())

    def predict(self, weights: Floats, rows: Ints | slice = slice(None)) -> Floats:
        used = np.flatnonzero(weights)
        return np.asarray(np.tensordot(weights[used], self._held_out.values[used][:, rows], 1))

    def cross_fitted(self) -> Floats:
        """Each part's predictions, under weights from the other parts or from earlier ones."""
        parts = _parts(self._split_set)
        values: Floats = np.empty_like(self._held_out.values[0])
        for part in np.unique(parts):
            others = parts < part if self._split_set.ordered else parts != part
            rows = np.flatnonzero(parts == part)
            if (info := self._held_out.info) and info.origins is not None:
                # Backtests that overlap test some of each other's future.
                others &= info.times <= info.origins[rows].min()
                if not others.any():
                    # An even mean would be at the mercy of the worst naive forecast.
                    values[rows] = np.median(self._held_out.values[:, rows], axis=0)
                    continue
            values[rows] = self.predict(self.weights(others.astype(np.float64)), rows)
        return values


def add_blend(benchmark: Benchmark, blend: Candidate) -> None:
    """Learns the blend's weights, and stores its held-out predictions.

    Each of those uses weights learnt without its own row, so that the blend is scored fairly.
    """
    plan = benchmark.plan
    keys = (plan.select_by, *benchmark.split_sets)
    pooled = dict.fromkeys(benchmark.split_sets[k] for k in keys if not plan.why_not_pooled(k))
    try:
        for split_set in pooled:
            blender = Blender(benchmark, blend, plan.candidates, split_set)
            if split_set is benchmark.selecting:
                weights = blender.weights()
                members = zip(blender.members, weights.tolist(), strict=True)
                benchmark.members[blend] = {member: weight for member, weight in members if weight}
            # A blend of one is that candidate, and must not beat it by luck.
            # But a backtest must not know which one later origins will favour.
            is_single = np.count_nonzero(weights) == 1 and split_set.population.origins is None
            values = blender.predict(weights) if is_single else blender.cross_fitted()
            benchmark.add_predictions(blend, split_set, values)
    except NotApplicable as reason:
        benchmark.fail(blend, str(reason))
    benchmark.tune_thresholds([blend])


def _parts(split_set: SplitSet) -> Ints:
    """The cross-fitting part of each held-out prediction.

    All predictions of one row or group are in the same part.
    """
    population, tested = split_set.population, split_set.tested_rows
    units = population.units[tested]
    split = np.repeat(np.arange(len(split_set)), np.diff(split_set.offsets))
    distinct, first, unit = np.unique(units, return_index=True, return_inverse=True)
    in_time = np.argsort(population.order)[distinct].argsort().argsort()
    if len(split_set) == 1 and split_set.ordered:
        return np.asarray(in_time * _PARTS_OF_ONE_SPLIT // len(distinct))[unit]
    if len(split_set) == 1:
        return np.asarray(split_set.bins[tested] % _PARTS_OF_ONE_SPLIT)
    if split_set.ordered:
        starts = np.full(len(split_set), len(distinct))
        np.minimum.at(starts, split, in_time[unit])
        count = min(len(split_set), _MOST_PARTS)
        return np.asarray(starts.argsort().argsort() * count // len(split_set))[split]
    return np.asarray(split[first] % _MOST_PARTS)[unit]


class _SquaredError(Metric):
    """For classes, the Brier score."""

    def losses(self, predictions: Predictions) -> Floats:
        if not predictions.classes:
            unit = ordinary_unit(np.abs(predictions.truth).max())
            return np.asarray(np.square((predictions.values - predictions.truth) / unit))
        misses = predictions.values - np.eye(predictions.classes)[predictions.truth]
        return np.asarray(np.vecdot(misses, misses))


def _smooth(metric: Metric, classes: int) -> Metric:
    """The loss that a blend's weights minimise: the metric if it is smooth, or else squared error.

    Error rates and ranks change in jumps, which the weights would overfit.
    """
    is_smooth = metric.has_losses(classes) and (not classes or metric.needs == "probabilities")
    return metric if is_smooth else _SquaredError()
