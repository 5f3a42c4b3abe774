"""A feature taken as the prediction."""

from dataclasses import dataclass

import numpy as np

from tui_eval.api import Facts, Family, Floats, Model, Rows, Traits, option, saved_as


@dataclass(frozen=True, kw_only=True)
class Naive(Family):
    """Predicts one feature as it is, and learns nothing.

    It lets a ready forecast compete, and join a blend. Under --horizon there are three:
    last-value, last-season, which is the same point one season earlier, and smoothed, which
    carries the series' smoothed level, trend and season forward.

    Source: Hyndman and Athanasopoulos (2021), Forecasting: Principles and Practice, 5.2.

    French: prévision naïve.
    """

    sampling_weights = True

    column: str | None = option(
        None, help="The feature; none is last-value, or else the first number"
    )

    def traits(self) -> Traits:
        return Traits(tasks=("regression",), weights=True)

    def fit(self, rows: Rows) -> Model:
        columns = rows.columns
        is_named = columns.feature_names == (self.column or "last-value")
        is_any = self.column is None and not is_named.any()
        if not len(found := np.flatnonzero(columns.is_number & (is_named | is_any))):
            raise ValueError(f"there is no numeric feature {self.column or 'to repeat'}")
        return _AsItIs(int(found[0]))


@saved_as("feature-as-it-is")
@dataclass(frozen=True)
class _AsItIs(Model):
    column: int

    def predict(self, x: Floats) -> Floats:
        return x[:, self.column].copy()

    def facts(self) -> Facts:
        return Facts(dof=0)
