"""Warnings about the winner's predictions for rows that it was not fitted on."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tui_eval._core.results.result import Result
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.notice import Notice
from tui_eval._engine.plan import defaults
from tui_eval._engine.plan.final_methods import SetAside, TestFile
from tui_eval._engine.scoring.benchmark import Benchmark

_HEAVY_KURTOSIS = 6
"""Gaussian errors have 3."""
_EXTREME_KURTOSIS = 12
_ENOUGH_EFFECTIVE_ROWS = 100
_MOST_ROWS_NAMED = 5


def prediction_warnings(benchmark: Benchmark, result: Result) -> Iterator[Notice]:
    if result.selected is None or (held_out := result.selected.held_out) is None:
        return
    if result.data.classes:
        yield from _one_class_predicted(result)
    elif _has_heavy_tails(held_out, benchmark, result):
        yield _heavy_tails(held_out, _remedies(result))


def _one_class_predicted(result: Result) -> Iterator[Notice]:
    assert result.selected is not None
    if (confusion := result.selected.confusion) is None:
        return
    counts = np.array(confusion.counts)
    named = np.flatnonzero(counts.sum(axis=0))
    if len(named) == 1 and np.count_nonzero(counts.sum(axis=1)) > 1:
        advice = "Select by --metric log-loss or balanced-accuracy."
        if result.data.positive is not None:
            advice = (
                "Say what each mistake costs with --cost, set --threshold sensitivity=0.8, or "
                "use its probabilities in place of its labels."
            )
        yield Notice(
            "one-class-predicted",
            f"The winner calls all {counts.sum():,.0f} rows that it was tested on "
            f'"{confusion.labels[named[0]]}", and so finds no other class. {advice}',
        )


def _remedies(result: Result) -> str:
    """Advice on heavy tails, leaving out what the study already does."""
    remedies = ["Check those rows"]
    if result.metric.name != defaults.METRIC_FOR_HEAVY_TAILS:
        remedies.append(f"judge by --metric {defaults.METRIC_FOR_HEAVY_TAILS}")
    tried = {step.name for row in result.candidates for step in row.steps}
    steps = [name for name in defaults.STEPS_FOR_HEAVY_TAILS if name not in tried]
    if steps and not result.is_score_only:
        remedies.append(f"try the step{'s' * (len(steps) > 1)} {' and '.join(steps)}")
    *first, last = remedies
    return ", ".join([*first, f"or {last}"]) if first else last


def _relative_losses(predictions: Predictions) -> Floats:
    """Squared errors divided by the largest, so that squaring them again cannot overflow."""
    misses = np.abs(predictions.values - predictions.truth).ravel()
    return np.square(misses / misses.max()) if 0 < misses.max() < np.inf else np.ones(len(misses))


def _kurtosis(predictions: Predictions) -> float:
    losses = _relative_losses(predictions)
    return float(np.square(losses).mean() / losses.mean() ** 2)


def _has_heavy_tails(held_out: PredictionSet, benchmark: Benchmark, result: Result) -> bool:
    kurtosis = _kurtosis(held_out.predictions)
    effective_rows = len(held_out.positions) / kurtosis
    if kurtosis <= _HEAVY_KURTOSIS or effective_rows >= _ENOUGH_EFFECTIVE_ROWS:
        return False
    only_winner_was_tested = isinstance(benchmark.plan.final.instance, SetAside | TestFile)
    if kurtosis > _EXTREME_KURTOSIS or only_winner_was_tested:
        return True
    # If an equally good family has no such tails, they come from the model and not from the data.
    rival = _predictions_of_rival(benchmark, result)
    return rival is None or _kurtosis(rival) > _HEAVY_KURTOSIS


def _predictions_of_rival(benchmark: Benchmark, result: Result) -> Predictions | None:
    """The held-out predictions of the best tied candidate from another family, if there is one."""
    assert result.selected is not None
    plan, family = benchmark.plan, result.candidates[result.selected.index].family
    rivals = [row for row in result.candidates if row.tied and row.family != family]
    if not rivals or plan.why_not_pooled(plan.select_by):
        return None
    best = (max if result.metric.higher_is_better else min)(
        rivals, key=lambda row: row.estimate(plan.select_by, plan.metric_name).value or 0
    )
    return benchmark.pooled([plan.candidates[best.index]], benchmark.selecting)


def _heavy_tails(held_out: PredictionSet, remedies: str) -> Notice:
    losses = held_out.predictions.weighted(_relative_losses(held_out.predictions))
    worst = np.argsort(-losses, kind="stable")[:_MOST_ROWS_NAMED]
    worst = worst[losses[worst] >= 0.2 * losses.max()]
    *first, last = (str(position + 1) for position in held_out.positions[worst])
    rows = f"rows {', '.join(first)} and {last} carry" if first else f"row {last} carries"
    return Notice(
        "heavy-tails",
        f"A few large errors dominate: {held_out.source} {rows} "
        f"{losses[worst].sum() / losses.sum():.0%} of the winner's squared error. New rows may "
        f"hold larger errors than any seen, so its mean is hard to estimate. {remedies}.",
    )
