"""Intervals drawn on one scale, so that their overlap can be seen."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from tui_eval._core.scores.estimate import Estimate
from tui_eval._report.numbers import number

# One wild candidate would squeeze all the others' bars into a cell.
_WIDTHS_OF_THE_BEST = 4
_TIMES_THE_MEDIAN = 3
_FEWEST_POINTS = 5


@dataclass(frozen=True)
class BarScale:
    low: float
    high: float
    marks_zero: bool = False
    in_percent: bool = False

    @classmethod
    def around(cls, best_first: Sequence[Estimate]) -> BarScale | None:
        known = [estimate for estimate in best_first if estimate.value is not None]
        spans = [(e.low, e.high) for e in known if e.low is not None and e.high is not None]
        values = [estimate.value or 0 for estimate in known]
        ends = values[: max(len(values) * 3 // 4, _FEWEST_POINTS)]
        if spans and (reach := _WIDTHS_OF_THE_BEST * (spans[0][1] - spans[0][0])):
            least, most = spans[0][1] - reach, spans[0][0] + reach
            near = (span for span in spans if least <= span[0] and span[1] <= most)
            # The best value may be a partial one, which has no interval yet.
            ends = [values[0], *(end for span in near for end in span)]
        low, high = min(ends, default=0), max(ends, default=0)
        return cls(low, high) if high - low > 1e-9 * abs(high) else None

    @classmethod
    def around_zero(cls, best_first: Sequence[Estimate]) -> BarScale | None:
        """For differences from the winner."""
        spans = [(e.low, e.high) for e in best_first if e.low is not None and e.high is not None]
        sizes = [max(-low, high) for low, high in spans]
        reach = _TIMES_THE_MEDIAN * statistics.median_low(sizes or [0])
        ends = [
            end for span, size in zip(spans, sizes, strict=True) if size <= reach for end in span
        ]
        low, high = min([0.0, *ends]), max([0.0, *ends])
        return cls(low, high, marks_zero=True) if high > low else None

    def ticks(self, cells: int) -> str:
        if self.marks_zero:
            return self._zero_and_far_end(cells)
        digits = next((n for n in range(2, 12) if self._tells_ends_apart(n)), 12)
        first, last = self._text(self.low, digits), self._text(self.high, digits)
        return first + last.rjust(cells - len(first)) if len(first + last) < cells else ""

    def bar(self, estimate: Estimate, cells: int) -> str:
        """An arrow stands for what lies beyond the scale."""
        if estimate.value is None:
            return ""
        line = [" "] * cells
        cell = partial(self._cell, cells=cells)

        def draw(value: float, glyph: str) -> None:
            line[cell(value)] = "←" if value < self.low else "→" if value > self.high else glyph

        if self.marks_zero:
            line[cell(0)] = "┊"
        if estimate.low is not None and estimate.high is not None:
            for place in range(cell(estimate.low), cell(estimate.high)):
                line[place] = "─"
            draw(estimate.low, "├")
            draw(estimate.high, "┤")
        draw(estimate.value, "●")
        return "".join(line)

    def _text(self, value: float, digits: int) -> str:
        return f"{number(100 * value, digits)}%" if self.in_percent else number(value, digits)

    def _cell(self, value: float, cells: int) -> int:
        share = min(max((value - self.low) / (self.high - self.low), 0), 1)
        return round(share * (cells - 1))

    def _zero_and_far_end(self, cells: int) -> str:
        zero = self._cell(0, cells)
        left, right = self._text(self.low, 2), self._text(self.high, 2)
        left = left if len(left) < zero else ""
        right = right if len(right) < cells - zero - 1 else ""
        return left.ljust(zero) + "0" + right.rjust(cells - zero - 1)

    def _tells_ends_apart(self, digits: int) -> bool:
        return (
            max(abs(self.low), abs(self.high)) * 10.0 ** (1 - digits) <= (self.high - self.low) / 2
        )
