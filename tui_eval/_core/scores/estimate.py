"""A value with its interval. Imports nothing heavy."""

import math
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Estimate:
    """A value and its interval. `None` marks what is missing or undefined."""

    value: float | None
    low: float | None = None
    high: float | None = None
    note: str | None = None
    """Why the value or the interval is missing, or else how the value was computed."""
    inflation: float | None = field(default=None, compare=False, repr=False)
    """The widening that an evaluator asked of the study's interval; `None` if it used its own."""

    def is_worse(self, *, higher_is_better: bool) -> bool:
        """For a difference: whether its interval lies wholly on the worse side of 0."""
        if self.low is None or self.high is None:
            return False
        return self.high < 0 if higher_is_better else self.low > 0


def finite(value: float | None) -> float | None:
    """A plain float, or `None` in place of NaN or an infinity."""
    return float(value) if value is not None and math.isfinite(value) else None
