"""Clipping features to their training range."""

from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import (
    Columns,
    DataShape,
    Equation,
    FittedStep,
    Floats,
    Rows,
    Step,
    StepTraits,
    option,
    saved_as,
)


@dataclass(frozen=True, kw_only=True)
class Clip(Step):
    """Holds each numeric feature within its training range.

    One wild value in a new row otherwise sends a linear model far off. The fit itself does not
    change. Dates are left alone, as new rows are expected to be later.

    French: écrêtage.
    """

    margin: float = option(
        0.0, minimum=0, maximum=1e6, help="Share of the range to allow beyond it"
    )

    sampling_weights = True

    def traits(self) -> StepTraits:
        return StepTraits(
            codes=None,
            gaps=None,
            weights=True,
            supervised=False,
            coefficients=True,
            standard_errors=True,
        )

    def shape_after(self, data: DataShape) -> DataShape:
        return data

    def describe(self) -> str:
        widened = f", widened by {100 * self.margin:g}% at each end" if self.margin else ""
        return f"Each numeric feature was held within its training range{widened}."

    def fit(self, rows: Rows) -> FittedStep:
        lowest, highest = np.fmin.reduce(rows.x, axis=0), np.fmax.reduce(rows.x, axis=0)
        held = rows.columns.is_number & ~rows.columns.is_date & ~np.isnan(lowest)
        room = self.margin * highest - self.margin * lowest
        return Limits(
            np.where(held, lowest - room, -np.inf), np.where(held, highest + room, np.inf)
        )


@saved_as("limits")
@dataclass(frozen=True, eq=False)
class Limits(FittedStep):
    lowest: Floats
    """Each column's lower limit, which is infinite for one that is not clipped."""
    highest: Floats

    def transform(self, x: Floats) -> Floats:
        return np.clip(x, self.lowest, self.highest)

    def training_rows(self, rows: Rows) -> Rows:
        return rows

    def explain(self, equation: Equation, given: Columns) -> Equation:
        held = np.isfinite(self.lowest)
        ends = zip(self.lowest[held].tolist(), self.highest[held].tolist(), strict=True)
        limits = dict(zip(given.feature_names[held], ends, strict=True))
        terms = [
            replace(term, limits=limits.get(term.name, term.limits)) for term in equation.terms
        ]
        return replace(equation, terms=terms)
