"""A line in time, taken off the target so that any model can continue it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import FittedStep, Floats, Rows, Scaling, Step, StepTraits, option, saved_as


@dataclass(frozen=True, kw_only=True)
class Trend(Step):
    """Fits a line in time, and gives the model what is left.

    Trees predict no change beyond the last time that they saw. Behind this step they follow the
    line. Past the last time its slope fades, so that it flattens after rising for `reach` times
    the span of the training times. The time is the --time column, or else the first date.

    Source: Gardner and McKenzie (1985), Forecasting trends in time series.

    French: tendance amortie.
    """

    reach: float = option(
        1.0, minimum=0, maximum=math.inf, help="Spans of time for which it goes on; inf is for ever"
    )

    sampling_weights = True

    def traits(self) -> StepTraits:
        return StepTraits(tasks=("regression",), codes=None, gaps=None, weights=True)

    def describe(self) -> str:
        flattens = ", which flattens beyond the last time," if self.reach < math.inf else ""
        return f"A line in time{flattens} was fitted first, and the model to what it left."

    def fit(self, rows: Rows) -> FittedStep:
        columns = rows.columns
        for column in [*np.flatnonzero(columns.is_time), *np.flatnonzero(columns.is_date)]:
            dated = ~np.isnan(rows.x[:, column])
            times, y, weights = rows.x[dated, column], rows.y[dated], rows.weights[dated]
            if len(times) and (span := np.ptp(times)) > 0:
                scaling = Scaling.of(times[:, np.newaxis], weights)
                standardised = scaling.apply(times[:, np.newaxis])[:, 0]
                rise = np.average(standardised * (y - y[0]), weights=weights)
                return Line(
                    column=int(column),
                    centre=float(scaling.centre[0]),
                    slope=float(rise / scaling.scale[0]),
                    last=float(times.max()),
                    reach=float(self.reach * span),
                )
        return FittedStep()


@saved_as("trend-line")
@dataclass(frozen=True, eq=False, kw_only=True)
class Line(FittedStep):
    column: int
    centre: float
    """The time at which the line is 0."""
    slope: float
    last: float
    reach: float
    """In units of time. The line flattens at the height that it would have so long after `last`."""

    def training_rows(self, rows: Rows) -> Rows:
        return replace(rows, y=rows.y - self.added_back(rows.x))

    def added_back(self, x: Floats) -> Floats:
        times = np.nan_to_num(x[:, self.column], nan=self.centre)
        ahead = np.maximum(times - self.last, 0)
        if self.reach < math.inf:
            ahead = -self.reach * np.expm1(-ahead / (self.reach or 1))
        return np.asarray(self.slope * (np.minimum(times, self.last) - self.centre + ahead))
