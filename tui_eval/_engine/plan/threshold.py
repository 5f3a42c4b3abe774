"""The value from which a row is called positive: given, or tuned to a sensitivity."""

from __future__ import annotations

from dataclasses import dataclass

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.scores.predictions import Output
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError, as_input_error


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

    def tuned_for(self, output: Output) -> float | None:
        """The sensitivity to reach, for a model that has a threshold to move."""
        return None if output == "labels" else self.sensitivity

    def fixed_for(self, output: Output) -> float | None:
        return self.probability if output == "probabilities" else None


def threshold_of(dataset: Dataset, study: Study, break_even: float | None = None) -> Threshold:
    """The study's threshold, or else the probability at which its costs break even."""
    if study.threshold is None:
        return Threshold() if break_even is None else Threshold(break_even)
    with as_input_error("threshold"):
        if dataset.positive is None:
            raise InputError(
                f'A threshold needs a target of two classes, unlike "{dataset.target}".'
            )
        return Threshold.parse(study.threshold)
