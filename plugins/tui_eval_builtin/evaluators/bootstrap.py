"""What the bootstrap evaluators share: their samples, and the rule for their intervals."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tui_eval.api import (
    CROSS_VALIDATION_INFLATION,
    Bootstrap,
    Bounds,
    Description,
    Evaluator,
    Evidence,
    Floats,
    SplitsUsed,
    option,
    weighted_mean,
)


@dataclass(frozen=True, kw_only=True)
class BootstrapEvaluator(Evaluator):
    prose_name: ClassVar[str]

    samples: int = option(200, minimum=1, help="Bootstrap samples to draw")

    def resampling(self) -> Bootstrap:
        return Bootstrap(self.samples)

    def describe(self, splits: SplitsUsed) -> Description:
        joined = "around both the estimate and the out-of-bag score, joined"
        return Description(self.prose_name, intervals=joined)


def mean_over_samples(scores: Floats) -> Floats:
    """Skips samples with no score, such as those that leave no row out."""
    missing = np.isnan(scores)
    return weighted_mean(np.where(missing, 0.0, scores), 1.0 - missing)


def joined_bounds(evidence: Evidence, *estimates: Floats) -> Bounds:
    """The lowest and highest ends of the intervals around the out-of-bag error and each estimate.

    The first is pessimistic and the others may be optimistic, so between them they hold the truth.
    """
    low, high = evidence.bounds(inflation=CROSS_VALIDATION_INFLATION)
    for estimate in estimates:
        other_low, other_high = evidence.bounds(
            inflation=CROSS_VALIDATION_INFLATION, around=estimate
        )
        low, high = np.fmin(low, other_low), np.fmax(high, other_high)
    return low, high
