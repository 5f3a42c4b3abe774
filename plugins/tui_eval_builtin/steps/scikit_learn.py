"""Any scikit-learn transformer, by its import path."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tui_eval.api import (
    Columns,
    DataShape,
    Downstream,
    FittedStep,
    Floats,
    Rows,
    Step,
    StepTraits,
    saved_as,
)
from tui_eval_builtin.scikit_estimators import ScikitSpec, ready_to_fit


@dataclass(frozen=True, kw_only=True)
class ScikitTransformer(ScikitSpec, Step):
    """Any scikit-learn transformer, as in sklearn:sklearn.preprocessing.QuantileTransformer.

    Name the class by its import path, and its parameters as options. It gets the columns with
    gaps filled and categories as 0/1, but not standardised. Its random_state follows the study's
    seed.

    Source: Pedregosa and others (2011), Scikit-learn: machine learning in Python.

    French: transformateur scikit-learn.
    """

    role = "transformer"

    def traits(self) -> StepTraits:
        return self._traits

    def shape_after(self, data: DataShape) -> DataShape:
        # scikit-learn's own classes can tell a bad parameter without a fit.
        if hasattr(self._unfitted, "_parameter_constraints"):
            self._unfitted._validate_params()
        return super().shape_after(data)

    def describe(self) -> str:
        return f"The features were transformed by scikit-learn's {self.path.rpartition('.')[2]}."

    def fit(self, rows: Rows) -> FittedStep:
        transformer = ready_to_fit(self._unfitted, self._unfitted.get_params(), rows)
        return FittedTransformer(transformer, _dense(transformer.fit_transform(rows.x, rows.y)))

    @cached_property
    def _traits(self) -> StepTraits:
        from sklearn.utils import get_tags

        return StepTraits(supervised=get_tags(self._unfitted).target_tags.required)


@saved_as("scikit-transformer", as_data=False)
@dataclass(frozen=True, eq=False)
class FittedTransformer(FittedStep):
    transformer: Any
    training_x: Floats | None
    """From `fit_transform`, which for some classes is not `transform` after `fit`."""

    def transform(self, x: Floats) -> Floats:
        return _dense(self.transformer.transform(x))

    def training_rows(self, rows: Rows) -> Rows:
        x = self.transform(rows.x) if self.training_x is None else self.training_x
        names = [f"column {place + 1}" for place in range(x.shape[1])]
        return replace(rows, x=x, columns=Columns.numbers(names))

    def tuned(self, rows: Rows, model: Downstream) -> FittedTransformer:
        return replace(self, training_x=None)


def _dense(x: Any) -> Floats:
    return np.asarray(x.toarray() if hasattr(x, "toarray") else x, dtype=np.float64)
