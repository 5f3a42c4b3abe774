"""Fitting and predicting for one job, in process, in a local worker or on a cluster."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.preprocessing import prepare
from tui_eval._core.kinds.family import has_route
from tui_eval._core.models.fitting import FittedGrid, conform, encoding_for, fit_model, fit_models
from tui_eval._core.results.journal import Record
from tui_eval._core.splitting.block import Block
from tui_eval._core.splitting.splits import Split
from tui_eval._core.support.arrays import Floats, chunks
from tui_eval._core.support.capture import captured
from tui_eval._core.support.errors import describe
from tui_eval._core.support.pickling import dumps
from tui_eval._engine.execution.aggregation import Aggregator
from tui_eval._engine.execution.job import PREDICTIONS, Failure, Job, ModelJob, Outcome

EXTRA = "extra:"
NOT_FINITE = Failure("predicted NaN or an infinite value")


def fit_predict(
    dataset: Dataset, job: Job | ModelJob, on_fit: Callable[[], None] = lambda: None
) -> Outcome:
    """Never raises for a plugin's fault. `on_fit` is called as each fit starts."""
    started = time.perf_counter()
    if job.rows is not None:
        dataset = dataset.take(job.rows)
    with captured() as call:
        if isinstance(job, ModelJob):
            rows, _ = prepare(dataset, job.counts, job.seed, job.encoding, for_new_rows=True)
            outcome = Outcome(results=(), model=dumps(fit_model(job.family, rows)))
        elif job.splits is None:
            outcome = Outcome(results=_fit_all_rows(dataset, job, on_fit))
        else:
            outcome = _fit_splits(dataset, job, job.splits, on_fit)
    if call.error is not None:
        outcome = Outcome(results=Failure(describe(call.error), call.traceback))
    return replace(outcome, seconds=time.perf_counter() - started, printed=call.printed)


def _fit_splits(
    dataset: Dataset, job: Job, splits: Sequence[Split], on_fit: Callable[[], None]
) -> Outcome:
    encoding = encoding_for(job.grid)
    block = Block(dataset, splits, job.seeds, all_rows=job.outputs.all_rows, encoding=encoding)
    aggregator = Aggregator(dataset, block, job)
    for run, values in predict_block(block, job, on_fit):
        # Listing the rows of thousands of splits is costly, so it is done only where it matters.
        if dataset.y_to_fit is not dataset.y:
            asked = np.concatenate([block.asked(split) for split in run])
            values = dataset.info.to_target_units(values, asked)
        aggregator.add(run, values)
    return Outcome(
        results=[record or NOT_FINITE for record in aggregator.records()],
        printed_by_method=aggregator.printed,
        faults=aggregator.faults,
    )


def predict_block(
    block: Block, job: Job, on_fit: Callable[[], None]
) -> Iterator[tuple[range, Floats]]:
    """Yields ranges of consecutive splits, each with its predictions."""
    family = type(job.grid[0])
    would_ignore_weights = block.weights is not None and not job.grid[0].sampling_weights
    if job.plainly or would_ignore_weights or not has_route(family, "predict_splits"):
        for split in range(len(block)):
            rows, asked = block.prepared(split)
            if len(asked):
                on_fit()
                models = fit_models(job.grid, rows, plainly=job.plainly)
                yield range(split, split + 1), models.predict(asked)
        return
    offsets = np.cumsum([0, *(len(block.asked(split)) for split in range(len(block)))])
    start = 0
    on_fit()
    for answer in family.predict_splits(job.grid, block):
        count = np.shape(answer)[1]
        stop = int(np.searchsorted(offsets, offsets[start] + count, side="right")) - 1
        if offsets[stop] != offsets[start] + count:
            raise ValueError("predict_splits yielded an array that does not end with a split")
        yield range(start, stop), conform(answer, (len(job.grid), count), block.classes)
        start = stop
        on_fit()
    if offsets[start] != offsets[-1]:
        raise ValueError("predict_splits ended before the last split")


def _fit_all_rows(dataset: Dataset, job: Job, on_fit: Callable[[], None]) -> list[Record | Failure]:
    every_row = np.ones(len(dataset), dtype=np.intp)
    rows, preprocessing = prepare(dataset, every_row, job.seeds[0], encoding_for(job.grid))
    on_fit()
    models = fit_models(job.grid, rows, plainly=job.plainly)
    predicted = dataset.info.to_target_units(_predict_in_chunks(models, rows.x))
    points = dataset.curve_points
    curves = None if points is None else models.predict(preprocessing.apply(points[:, np.newaxis]))
    results: list[Record | Failure] = []
    for place, values in enumerate(predicted):
        facts = models.facts(place)
        known = {
            PREDICTIONS: values,
            "dof": facts.dof,
            "vc-dimension": facts.vc_dimension,
            "log-likelihood": facts.log_likelihood,
            "converged": facts.converged,
            "curve": None if curves is None else curves[place],
        } | {EXTRA + title: series for title, series in facts.extras.items()}
        record = {name: np.asarray(v, dtype=float) for name, v in known.items() if v is not None}
        results.append(record if np.isfinite(values).all() else NOT_FINITE)
    return results


def _predict_in_chunks(models: FittedGrid, x: Floats) -> Floats:
    classes = (models.classes,) if models.classes else ()
    predicted = np.empty((models.candidates, len(x), *classes))
    for rows in chunks(len(x), x.shape[1] + predicted[:, 0].size):
        predicted[:, rows] = models.predict(x[rows])
    return predicted
