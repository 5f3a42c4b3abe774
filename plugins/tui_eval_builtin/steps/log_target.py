"""Fitting the logarithm of the target, and correcting the way back."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import (
    Columns,
    DataShape,
    Downstream,
    Equation,
    Facts,
    FittedStep,
    Floats,
    Rows,
    Step,
    StepTraits,
    option,
    saved_as,
)

_PARTS = 4
"""The inner holdout is one of so many parts."""


@dataclass(frozen=True, kw_only=True)
class LogTarget(Step):
    """Fits ln y, and predicts in the target's own units.

    Use it for a positive, skewed target whose errors grow with it, such as a price. exp(ŷ) alone
    is too low on average, so it is multiplied by a factor. For a family with a likelihood, as the
    linear ones have, that is the mean of exp(training residual). A flexible model has almost no
    training residual, so its factor is Σy/Σexp(ŷ) on an inner holdout of a quarter of the rows.

    Source: Duan (1983), Smearing estimate: a nonparametric retransformation method.

    French: transformation logarithmique de la cible.
    """

    cap: bool = option(False, help="Predict no more than the largest training target")

    sampling_weights = True

    def traits(self) -> StepTraits:
        return StepTraits(
            tasks=("regression",),
            codes=None,
            gaps=None,
            weights=True,
            supervised=False,
            coefficients=True,
            standard_errors=True,
        )

    def shape_after(self, data: DataShape) -> DataShape:
        logs = _logs(data.target)
        return replace(data, target=logs, target_deviation=float(logs.std()))

    def describe(self) -> str:
        return (
            "The model was fitted to the logarithm of the target, and its predictions were "
            "transformed back with a factor that corrects their mean"
            f"{', and capped at the largest training target' if self.cap else ''}."
        )

    def fit(self, rows: Rows) -> FittedStep:
        return LogScale(highest=float(rows.y.max()) if self.cap else math.inf)


@saved_as("log-scale")
@dataclass(frozen=True, eq=False)
class LogScale(FittedStep):
    factor: float = 1.0
    log_likelihood: float | None = None
    highest: float = math.inf

    def training_rows(self, rows: Rows) -> Rows:
        return replace(rows, y=_logs(rows.y))

    def tuned(self, rows: Rows, model: Downstream) -> LogScale:
        if not model.family().traits().likelihood:
            return replace(self, factor=self._held_out_factor(rows, model))
        logs, count = np.log(rows.y), rows.weights.sum()
        residuals = logs - model.fitted()
        # With more parameters than half the rows, training residuals are far smaller than new ones.
        if (model.facts().dof or 0) > count / 2:
            factor = self._held_out_factor(rows, model)
        else:
            factor = float(rows.weights @ np.exp(residuals) / count)
        # The density of y is that of ln y over y, which makes it comparable with other models'.
        with np.errstate(divide="ignore"):
            on_logs = -count * (np.log(2 * np.pi * (rows.weights @ residuals**2) / count) + 1) / 2
        return replace(self, factor=factor, log_likelihood=float(on_logs - rows.weights @ logs))

    def correct(self, predicted: Floats) -> Floats:
        return np.asarray(np.minimum(self.factor * np.exp(predicted), self.highest))

    def facts(self, facts: Facts) -> Facts:
        # The model's own extras are on the log scale.
        extras = {"factor on exp(prediction)": np.array(self.factor)}
        return replace(facts, log_likelihood=self.log_likelihood, extras=extras)

    def explain(self, equation: Equation, given: Columns) -> Equation:
        note = (
            "The sum s is on the ln scale: the prediction is factor × exp(s). One more unit of a "
            "term multiplies it by exp(value)."
        )
        constants = {**equation.constants, "factor": self.factor}
        if self.highest < math.inf:
            constants["highest prediction"] = self.highest
        return replace(equation, notes=[*equation.notes, note], constants=constants)

    def _held_out_factor(self, rows: Rows, model: Downstream) -> float:
        tested, predicted = model.held_out(_PARTS, most=1)
        weights = rows.weights[tested]
        return float(weights @ rows.y[tested] / (weights @ self.correct(predicted)))


def _logs(y: Floats) -> Floats:
    if count := np.count_nonzero(y <= 0):
        raise ValueError(
            f"the target must be positive, and it is 0 or less in {count:,} of {len(y):,} rows "
            f"(the lowest is {y.min():.6g})."
        )
    return np.log(y)
