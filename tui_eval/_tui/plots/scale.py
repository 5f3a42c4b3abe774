"""An axis's scale and its ticks."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

from tui_eval._core.explanations.date_ticks import date_ticks
from tui_eval._core.explanations.figure import Axis
from tui_eval._report.numbers import tick_text

# Beyond this, the difference of two values may overflow.
_LARGEST = 1e300


@dataclass(frozen=True)
class Scale:
    axis: Axis
    start: float
    """The axis's low end. On a log axis, both ends are logarithms."""
    end: float

    @classmethod
    def around(cls, axis: Axis, values: Iterable[float | None]) -> Scale:
        if axis.names:
            return cls(axis, -0.5, len(axis.names) - 0.5)
        known = [own for value in values if (own := _transformed(axis, value)) is not None]
        low, high = (_transformed(axis, limit) for limit in axis.limits)
        start = min(known, default=0.0) if low is None else low
        end = max(known, default=1.0) if high is None else high
        if end - start <= max(1e-9 * abs(start), 1 / _LARGEST):
            margin = abs(start) / 10 if abs(start) > 1 / _LARGEST and not axis.log else 1.0
            start, end = start - margin * (low is None), start + margin
        return cls(axis, start, end)

    def share(self, value: float | None) -> float | None:
        """0 at the start and 1 at the end; `None` for a gap."""
        own = _transformed(self.axis, value)
        if own is None:
            return None
        return min(max((own - self.start) / (self.end - self.start), -1e6), 1e6)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """The share and the label of some round values."""
        if self.axis.names:
            named = enumerate(self.axis.names)
            return [(self.share(place) or 0, name) for place, name in named if name]
        if self.axis.dates:
            dates = date_ticks(self.start, self.end, most)
            return [(self.share(day) or 0, label) for day, label in dates]
        if not self.axis.log:
            values = _round_values(self.start, self.end, most)
        elif self.end - self.start >= 2:
            values = [10**power for power in _round_values(self.start, self.end, most, least=1)]
        else:
            low, high = 10**self.start * 0.999, 10**self.end * 1.001
            powers = range(math.floor(self.start), math.ceil(self.end) + 1)
            values = [v for p in powers for k in (1, 2, 5) if low <= (v := k * 10.0**p) <= high]
            if len(values) < 2:
                values = _round_values(10**self.start, 10**self.end, most)
        return [(self.share(value) or 0, tick_text(value)) for value in values]


def _transformed(axis: Axis, value: float | None) -> float | None:
    if value is None or not abs(value) < _LARGEST:
        return None
    if axis.log:
        return math.log10(value) if value > 1 / _LARGEST else None
    return float(value)


def _round_values(start: float, end: float, most: int, least: float = 0) -> list[float]:
    """Multiples of the finest step that fits, which is 1, 2 or 5 times a power of ten.

    Two of them are needed to read an axis, so that comes before `most`.
    """
    unit = 10.0 ** math.floor(math.log10(end - start))
    values: list[float] = []
    for step in (unit * k for k in (5, 2, 1, 0.5, 0.2, 0.1, 0.05) if unit * k >= least):
        multiples = range(math.ceil(start / step - 1e-6), math.floor(end / step + 1e-6) + 1)
        if len(multiples) > most and len(values) >= 2:
            break
        values = [multiple * step for multiple in multiples]
    return values
