"""Warnings about the winner's predictions for rows that it was not fitted on."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tui_eval._core.prediction_set import PredictionSet
from tui_eval._core.result import Notice, Result

_HEAVY_KURTOSIS = 6
"""Gaussian errors have 3."""
_ENOUGH_EFFECTIVE_ROWS = 100
_MOST_ROWS_NAMED = 5


def prediction_warnings(result: Result) -> Iterator[Notice]:
    if result.selected is None or (held_out := result.selected.held_out) is None:
        return
    if result.data.classes:
        yield from _one_class_predicted(result)
    else:
        yield from _heavy_tails(held_out, _remedies(result))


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
            f"The winner calls all {counts.sum():,} rows that it was tested on "
            f'"{confusion.labels[named[0]]}", and so finds no other class. {advice}',
        )


def _remedies(result: Result) -> str:
    """For heavy tails: those that the study does not use already."""
    remedies = ["Check those rows"]
    if result.metric.name != "mae":
        remedies.append("judge by --metric mae")
    tried = {step.name for row in result.candidates for step in row.steps}
    steps = [name for name in ("clip", "log-target") if name not in tried]
    if steps and not result.is_score_only:
        remedies.append(f"try the step{'s' * (len(steps) > 1)} {' and '.join(steps)}")
    *first, last = remedies
    return ", ".join([*first, f"or {last}"]) if first else last


def _heavy_tails(held_out: PredictionSet, remedies: str) -> Iterator[Notice]:
    misses = np.abs(held_out.predictions.values - held_out.predictions.truth)
    if not 0 < misses.max() < np.inf:
        return
    losses = np.square(misses / misses.max())
    effective_rows = losses.sum() ** 2 / np.square(losses).sum()
    if len(losses) / effective_rows <= _HEAVY_KURTOSIS or effective_rows >= _ENOUGH_EFFECTIVE_ROWS:
        return
    worst = np.argsort(-losses, kind="stable")[:_MOST_ROWS_NAMED]
    worst = worst[losses[worst] >= 0.2]
    *first, last = (str(position + 1) for position in held_out.positions[worst])
    rows = f"rows {', '.join(first)} and {last} carry" if first else f"row {last} carries"
    yield Notice(
        "heavy-tails",
        f"A few large errors dominate: {held_out.source} {rows} "
        f"{losses[worst].sum() / losses.sum():.0%} of the winner's squared error. New rows may "
        f"hold larger errors than any seen, so the interval may be too low. {remedies}.",
    )
