"""What a classifier gets right and wrong as its threshold moves. It fits nothing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval._core.results.outcomes import outcomes_by_threshold
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.support.arrays import Floats

_STEPS = 100


@dataclass(frozen=True, eq=False, kw_only=True)
class Stops:
    """Thresholds to step through, ascending."""

    thresholds: Floats
    outcomes: Floats
    """(thresholds, 2, 2), with the positive class second."""
    own: int
    """The place of the study's threshold."""


def threshold_stops(held_out: PredictionSet) -> Stops:
    """For two classes, and a model that gives scores or probabilities."""
    predictions = held_out.predictions
    assert predictions.positive is not None
    scores = predictions.values[:, predictions.positive]
    if predictions.threshold is None:
        own = float(scores[predictions.labels == predictions.positive].min(initial=np.inf))
    else:
        own = float(predictions.threshold)
    quantiles = np.quantile(scores, np.linspace(0, 1, _STEPS + 1))
    steps = np.array([float(f"{value:.2g}") for value in quantiles])
    if held_out.output == "probabilities":
        # Hundredths, and finer steps below them for a class so rare that it needs them.
        steps = np.append(steps[steps < 1 / _STEPS], np.arange(1, _STEPS) / _STEPS)
    thresholds = np.unique(np.append(steps, own))
    return Stops(
        thresholds=thresholds,
        outcomes=outcomes_by_threshold(predictions, predictions.positive, thresholds),
        own=int(thresholds.searchsorted(own)),
    )
