"""Aggregating a block's predictions into the record that is kept for each candidate."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from typing import get_args

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.kinds.evaluator import Fit, Part
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.results.journal import Record
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.splitting.block import Block
from tui_eval._core.support.arrays import CACHE_CELLS, Floats, chunks
from tui_eval._core.support.capture import captured, raised_within
from tui_eval._core.support.errors import describe
from tui_eval._engine.execution.job import PREDICTIONS, ROW_LOSSES, Failure, Job, entry_name
from tui_eval._host.configured import Configured


class Aggregator:
    def __init__(self, dataset: Dataset, block: Block, job: Job) -> None:
        self._dataset, self._block, self._job = dataset, block, job
        self._outputs = job.outputs
        candidates, rows = len(job.grid), len(dataset)
        self._per_split: dict[str, Floats] = defaultdict(
            lambda: np.full((candidates, len(block)), np.nan)
        )
        self._whole: dict[str, Floats] = defaultdict(lambda: np.zeros((candidates, rows)))
        self._finite = np.ones(candidates, dtype=bool)
        self.faults: dict[str, Failure] = {}
        self.printed: dict[str, str] = defaultdict(str)
        if not self._outputs.overlapping:
            self._offsets = np.cumsum([0, *(len(split.held_out(rows)) for split in block.splits)])
            classes = (block.classes,) if block.classes else ()
            self._whole[PREDICTIONS] = np.empty((candidates, self._offsets[-1], *classes))

    def add(self, splits: range, values: Floats) -> None:
        """`values` holds the rows asked about under each of these splits, end to end."""
        self._finite &= np.isfinite(values.sum(axis=tuple(range(1, values.ndim))))
        if self._outputs.overlapping:
            self._score_samples(splits, values)
        elif not self._block.all_rows:
            self._keep(splits, values)
        if self._outputs.tallying:
            start = 0
            for split in splits:
                stop = start + len(self._block.asked(split))
                self._tally(split, values[:, start:stop])
                start = stop

    def records(self) -> list[Record | None]:
        """`None` for a candidate that predicted something other than finite numbers."""
        arrays = {name: self._per_split[name] for name in self._outputs.names() - {PREDICTIONS}}
        arrays |= self._whole
        return [
            {name: array[place] for name, array in arrays.items()} if finite else None
            for place, finite in enumerate(self._finite)
        ]

    def _keep(self, splits: range, held_out: Floats) -> None:
        place = slice(self._offsets[splits.start], self._offsets[splits.stop])
        self._whole[PREDICTIONS][:, place] = held_out

    def _score_samples(self, splits: range, values: Floats) -> None:
        rows, thresholds = len(self._dataset), self._job.thresholds
        values = values.reshape(len(values), len(splits), rows, *values.shape[2:])
        for run in chunks(len(splits), values[:, 0].size, CACHE_CELLS):
            predictions = self._dataset.paired(
                np.s_[:], values[:, run], None if thresholds is None else thresholds[:, None]
            )
            weights = self._weights_of_parts(splits[run])
            for metric in self._outputs.metrics:
                with self._guard(metric, entry_name(metric, "held-out"), metric.name):
                    self._score_parts(metric, predictions, weights, splits[run])

    def _weights_of_parts(self, splits: range) -> Floats:
        """(splits, parts, rows): how often each row counts in each `Part`."""
        weights = np.ones((len(splits), 3, len(self._dataset)))
        weights[:, 1] = [self._block.counts(split) for split in splits]
        weights[:, 0] = weights[:, 1] == 0
        for place, split in enumerate(splits):
            if (test := self._block.splits[split].test) is not None:
                weights[place, 0] = np.bincount(test, minlength=len(self._dataset))
        return weights

    def _score_parts(
        self, named: Configured[Metric], predictions: Predictions, weights: Floats, splits: range
    ) -> None:
        metric, times_held_out = named.instance, weights[:, 0]
        weights = predictions.weighted(weights)
        if metric.has_losses(predictions.classes):
            losses = metric.losses(predictions)
            row_sums = np.einsum("csr,sr->cr", losses, times_held_out)
            self._whole[entry_name(named, ROW_LOSSES)] += row_sums
            counted = metric.counts(predictions.truth, predictions.positive)
            weights = weights if counted is None else weights * counted
            sums = weights @ losses.transpose(1, 2, 0)
            scores = metric.from_loss(sums / weights.sum(axis=-1, keepdims=True)).transpose(1, 2, 0)
        else:
            scores = np.array([metric.scores(predictions, w) for w in weights.transpose(1, 0, 2)])
        for part, of_part in zip(get_args(Part), scores, strict=True):
            self._per_split[entry_name(named, part)][:, splits.start : splits.stop] = of_part

    def _tally(self, split: int, values: Floats) -> None:
        block = self._block
        asked = self._dataset.paired(block.asked(split), values, self._job.thresholds)
        fit = Fit(block.splits[split], asked, None)
        if block.all_rows:
            rows = fit.split.held_out(len(block.y))
            part = self._dataset.paired(rows, values[:, rows], asked.threshold)
            fit = Fit(fit.split, part, asked)
            if not self._outputs.overlapping:
                self._keep(range(split, split + 1), fit.held_out.values)
        for evaluator in self._outputs.tallying:
            for metric in self._outputs.metrics:
                with self._guard(metric, name := entry_name(metric, evaluator), evaluator.name):
                    self._per_split[name][:, split] = evaluator.instance.tally(fit, metric.instance)

    @contextlib.contextmanager
    def _guard(self, metric: Configured[Metric], name: str, method: str) -> Iterator[None]:
        """Records a fault under `name`, or under the metric's own entry if the metric raised."""
        with captured() as call:
            yield
        self.printed[method] += call.printed
        if call.error is not None:
            if raised_within(call.error, metric.instance):
                name = entry_name(metric, "held-out")
            self.faults.setdefault(name, Failure(describe(call.error), call.traceback))
