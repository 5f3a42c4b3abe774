"""The value from which a row is called positive: given, or tuned to a sensitivity."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval._core.arrays import Floats
from tui_eval._core.errors import InputError
from tui_eval._core.kinds.family import Output
from tui_eval._core.predictions import Predictions


@dataclass(frozen=True)
class Threshold:
    probability: float = 0.5
    sensitivity: float | None = None

    @classmethod
    def parse(cls, text: str) -> Threshold:
        name, equals, number = text.replace(" ", "").casefold().rpartition("=")
        try:
            value = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
        except ValueError:
            value = -1.0
        if equals and name == "sensitivity" and 0 < value <= 1:
            return cls(sensitivity=value)
        if not equals and 0 <= value <= 1:
            return cls(probability=value)
        raise InputError(
            f'The threshold "{text}" must be a probability, such as 0.3, or a sensitivity to '
            "reach, such as sensitivity=0.9."
        )

    def fixed_for(self, output: Output) -> float | None:
        return self.probability if output == "probabilities" else None


def tune(predictions: Predictions, sensitivity: float, weights: Floats | None = None) -> Floats:
    """The highest thresholds that reach the sensitivity.

    One per candidate or, under (resamples, rows) weights, (candidates, resamples).
    """
    assert predictions.positive is not None
    positives = predictions.truth == predictions.positive
    values = predictions.values[:, positives, predictions.positive]
    counts = np.ones((1, positives.sum())) if weights is None else weights[:, positives]
    needed = sensitivity * counts.sum(axis=1, keepdims=True) - 1e-9
    thresholds = np.full((len(values), len(counts)), np.inf)
    for candidate, own in enumerate(values if positives.any() else ()):
        order = np.argsort(-own)
        reached = (counts[:, order].cumsum(axis=1) >= needed).argmax(axis=1)
        thresholds[candidate] = own[order[reached]]
    return thresholds[:, 0] if weights is None else thresholds
