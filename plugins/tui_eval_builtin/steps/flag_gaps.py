"""Missing-value indicators."""

from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import Columns, FittedStep, Floats, Ints, Rows, Step, StepTraits, saved_as


@dataclass(frozen=True, kw_only=True)
class FlagGaps(Step):
    """Adds a 0/1 column for each numeric feature with gaps.

    A gap filled with the median looks like a typical value. Use this where a gap itself may tell
    something, as when a test is ordered only for the ill.

    French: indicatrices de valeurs manquantes.
    """

    sampling_weights = True

    def traits(self) -> StepTraits:
        return StepTraits(
            codes=None,
            gaps=True,
            weights=True,
            supervised=False,
            coefficients=True,
            standard_errors=True,
        )

    def describe(self) -> str:
        return "An indicator of missingness was added for each numeric feature with missing values."

    def fit(self, rows: Rows) -> FittedStep:
        return GapFlags(np.flatnonzero(rows.columns.is_number & np.isnan(rows.x.sum(axis=0))))


@saved_as("gap-flags")
@dataclass(frozen=True, eq=False)
class GapFlags(FittedStep):
    flagged: Ints
    """The columns that have gaps in the training part."""

    def transform(self, x: Floats) -> Floats:
        return np.hstack([x, np.isnan(x[:, self.flagged])]) if len(self.flagged) else x

    def training_rows(self, rows: Rows) -> Rows:
        names = [f"{name} is missing" for name in rows.columns.take(self.flagged).names]
        columns = rows.columns.plus(Columns.numbers(names))
        return replace(rows, x=self.transform(rows.x), columns=columns)
