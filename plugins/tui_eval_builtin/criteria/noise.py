"""What the criteria that weigh parameters by the noise variance share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from tui_eval.api import Criterion, FitSummary, NotApplicable, option


@dataclass(frozen=True, kw_only=True)
class NoiseCriterion(Criterion):
    noise: float | None = option(
        None, minimum=0, help="The noise variance σ²; by default, from the most flexible candidate"
    )

    def prepare(self, fits: Sequence[FitSummary]) -> Self:
        """σ² = RSS/(N − W) of the least biased fit that leaves half the rows to measure it."""
        variances = [
            (-fit.dof, fit.training_error * fit.rows / (fit.rows - fit.dof))
            for fit in fits
            if fit.dof is not None and fit.dof <= fit.rows / 2
        ]
        if self.noise is not None or not variances:
            return self
        _, of_most_flexible = min(variances)
        return replace(self, noise=of_most_flexible)

    def variance(self) -> float:
        if self.noise is None:
            raise NotApplicable(
                "no candidate is simple enough to measure the noise; "
                "add one with at most half as many parameters as rows, or give noise="
            )
        return self.noise
