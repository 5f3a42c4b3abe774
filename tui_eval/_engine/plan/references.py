"""A study's references: the existing predictions that its winner should beat."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from tui_eval._core.data.naive import lagged_targets, naive_name
from tui_eval._core.data.references import PredictionColumn
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.splitting.splits import population_of
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import InputError, NotApplicable
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import printable
from tui_eval._engine.plan.plan import Plan

_CUTS_SAMPLED = 15


@dataclass(frozen=True, eq=False)
class Reference:
    on_data: PredictionColumn
    on_test: PredictionColumn | None
    lag: int | None = None
    """For a naive forecast, how many times back it looks."""


def check_references(plan: Plan) -> None:
    """Refuses a reference that was asked for and cannot be compared with the winner."""
    if any(lag < 1 for lag in plan.study.naive):
        raise InputError("A naive forecast needs a lag of 1 or more.", "naive")
    if plan.study.naive and plan.dataset.classes and plan.metric.needs != "labels":
        raise InputError(
            f"A naive forecast gives a label, and {plan.metric_name} needs {plan.metric.needs}. "
            "Select by a metric of labels, such as --metric error.",
            "naive",
        )
    for dataset in filter(None, [plan.dataset, plan.test]):
        for column in dataset.predictions:
            for name in plan.metrics if plan.study.score_only else [plan.metric_name]:
                if reason := why_unsuited(column, plan.metrics[name].instance, plan):
                    suits = "auc" if column.output == "scores" else "error"
                    raise InputError(
                        f'Column "{printable(column.name)}" cannot be scored by {name}: {reason}. '
                        f"Use --metric {suits}, or another column.",
                        "predictions",
                    )


def why_unsuited(column: PredictionColumn, metric: Metric, plan: Plan) -> str | None:
    if not plan.dataset.classes or column.output in ("probabilities", metric.needs):
        return None
    if column.output == "labels":
        return f"it holds labels, not {metric.needs}"
    if metric.needs == "labels" and plan.threshold.sensitivity is not None:
        return None
    values = column.values[column.known, plan.dataset.positive]
    return (
        f"its values run from {values.min():.4g} to {values.max():.4g}, so they are no "
        "probabilities and only rank the rows"
    )


def references_of(plan: Plan) -> Iterator[Reference | Notice]:
    """Each reference, or the reason for which there is none."""
    if not plan.study.score_only:
        on_test = plan.test.predictions if plan.test else [None] * len(plan.dataset.predictions)
        yield from map(Reference, plan.dataset.predictions, on_test)
    study = plan.study
    if study.series and not (study.time or study.naive or plan.keeps_order):
        yield Notice(
            "unused-option",
            "--series changed no score: it is for --time, --horizon and --naive. To keep the rows "
            "of each together, pass --group.",
        )
    suits = not plan.dataset.classes or plan.metric.needs == "labels"
    forecasts = suits and plan.keeps_order
    for lag in dict.fromkeys(plan.study.naive or ([_times_in_gap(plan) + 1] if forecasts else [])):
        try:
            yield from _naive(plan, lag)
        except NotApplicable as reason:
            # Unasked, its absence is no news: bookings or loans of one day form no series.
            if plan.study.naive or plan.study.series:
                yield Notice(
                    "no-naive-reference",
                    f"There is no naive forecast to compare with, as {reason}. With --series, name "
                    "the column that tells such rows apart, such as the shop.",
                )
            return


def _times_in_gap(plan: Plan) -> int:
    """The plan's gap, converted from rows or groups to the times that a naive lag counts.

    It is the median, over sampled cuts, of the most times that one series has inside the gap.
    """
    dataset, gap = plan.dataset, plan.gap
    if not gap or dataset.history is None:
        return gap
    population, series = population_of(dataset), dataset.history.series[dataset.info.positions]
    places = np.linspace(0, population.unit_count - 1, _CUTS_SAMPLED, dtype=int)
    gaps = (population.order[cut - gap : cut] for cut in map(population.cut, places) if cut >= gap)
    spans = [int(np.bincount(series[population.rows_of(units)]).max()) for units in gaps]
    return median_low(spans or [gap])


def _naive(plan: Plan, lag: int) -> Iterator[Reference | Notice]:
    def column(lagged: Floats) -> PredictionColumn:
        if classes := len(plan.dataset.classes):
            codes = lagged[:, np.newaxis]
            lagged = np.where(np.isnan(codes), np.nan, codes == np.arange(classes))
        return PredictionColumn(naive_name(lag), "labels", lagged)

    if plan.dataset.history is None:
        return
    (on_data,), on_test = lagged_targets([plan.dataset.history], lag), None
    if plan.test and plan.test.history:
        try:
            on_test = lagged_targets([plan.dataset.history, plan.test.history], lag)[1]
        except NotApplicable as reason:
            on_test = np.full(len(plan.test.history.y), np.nan)
            yield Notice(
                "no-naive-reference",
                f"The test rows have no naive forecast, as across both files {reason}. Give the "
                "test file times of its own, after those of the data.",
            )
    yield Reference(column(on_data), None if on_test is None else column(on_test), lag)
