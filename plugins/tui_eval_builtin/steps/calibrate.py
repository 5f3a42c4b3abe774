"""Calibrating a classifier's probabilities: Platt scaling, and temperature scaling."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import (
    Columns,
    DataShape,
    Downstream,
    Equation,
    FittedStep,
    Floats,
    Rows,
    Step,
    StepTraits,
    Targets,
    Traits,
    option,
    saved_as,
)

_ENOUGH_ROWS = 5_000
_ENOUGH_OF_A_CLASS = 200
_LOWEST_SLOPE = 1e-6


@dataclass(frozen=True, kw_only=True)
class Calibrate(Step):
    """Turns a classifier's probabilities or scores into calibrated ones.

    For two classes it fits a sigmoid to the log-odds or the score, and for more a temperature.
    Both are learnt from predictions on inner folds, which costs a fit for each. Use it before an
    overconfident model where probabilities or costs matter. The order of the rows is kept.

    Source: Platt (1999), Probabilistic outputs for support vector machines and comparisons to
    regularized likelihood methods.

    French: calibration des probabilités.
    """

    folds: int = option(5, minimum=2, help="Inner folds. A large table needs only some of them")

    sampling_weights = True

    def traits(self) -> StepTraits:
        return StepTraits(
            tasks=("classification",), codes=None, gaps=None, weights=True, coefficients=True
        )

    def shape_after(self, data: DataShape) -> DataShape:
        return data

    def traits_before(self, model: Traits) -> Traits:
        if model.output == "labels" and "classification" in model.tasks:
            raise ValueError("it needs probabilities or scores, and the model gives only labels.")
        return replace(model, output="probabilities")

    def describe(self) -> str:
        return (
            "Probabilities were calibrated on inner folds, by a sigmoid for two classes and by a "
            "temperature for more."
        )

    def fit(self, rows: Rows) -> FittedStep:
        sizes = np.bincount(rows.y, rows.weights)
        share = max(_ENOUGH_ROWS / sizes.sum(), _ENOUGH_OF_A_CLASS / sizes[sizes > 0].min())
        return FittedCalibration(self.folds, min(self.folds, int(np.ceil(share * self.folds))))


@saved_as("calibration")
@dataclass(frozen=True, eq=False)
class FittedCalibration(FittedStep):
    """softmax(slope × scores), with an intercept on the second of two classes."""

    folds: int
    folds_fitted: int
    floor: float | None = None
    """What a probability of 0 counts as. None where the model gives scores."""
    slope: float = 1.0
    intercept: float = 0.0

    def training_rows(self, rows: Rows) -> Rows:
        return rows

    def tuned(self, rows: Rows, model: Downstream) -> FittedCalibration:
        tested, predicted = model.held_out(self.folds, self.folds_fitted)
        floor = None
        if model.traits().output == "probabilities":
            # A vote of 0 in k says "under 1/k", not "impossible".
            floor = max(min(predicted[predicted > 0].min() / 2, 0.1), np.finfo(float).tiny)
        scaled = replace(self, floor=floor)
        slope, intercept = _fit(scaled.scores(predicted), rows.y[tested], rows.weights[tested])
        return replace(scaled, slope=slope, intercept=intercept)

    def scores(self, predicted: Floats) -> Floats:
        scores = predicted if self.floor is None else np.log(np.maximum(predicted, self.floor))
        return np.asarray(scores - scores.max(axis=1, keepdims=True))

    def correct(self, predicted: Floats) -> Floats:
        return np.exp(_log_softmax(self.scores(predicted), self.slope, self.intercept))

    def explain(self, equation: Equation, given: Columns) -> Equation:
        intercepts = self.slope * equation.intercepts
        intercepts[1] += self.intercept
        note = (
            "The values include the calibration. They do not hold for a row so extreme that, "
            f"before it, a class had a probability under {self.floor:.2g}: that is raised to this."
        )
        slopes, notes = self.slope * equation.slopes, [*equation.notes, note]
        return replace(equation, intercepts=intercepts, slopes=slopes, notes=notes)


def _log_softmax(scores: Floats, slope: float, intercept: float) -> Floats:
    logits = slope * scores
    logits[:, 1] += intercept
    logits -= logits.max(axis=1, keepdims=True)
    return np.asarray(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)))


def _fit(scores: Floats, y: Targets, weights: Floats) -> tuple[float, float]:
    """The slope and the intercept of least log-loss."""
    from scipy.optimize import minimize

    classes, shares = scores.shape[1], weights / weights.sum()
    # Platt's targets, (n + 1)/(n + 2) for a class of n rows, keep a perfect model's slope finite.
    doubt = 1 / (np.bincount(y, weights)[y, np.newaxis] + 2)
    targets = np.where(y[:, np.newaxis] == np.arange(classes), 1 - doubt, doubt / (classes - 1))
    unit = float(shares @ -scores.mean(axis=1)) or 1.0
    scores = scores / unit

    def loss(point: Floats) -> tuple[float, Floats]:
        logs = _log_softmax(scores, point[0], point[1])
        errors = np.exp(logs) - targets
        gradient = np.array([shares @ np.vecdot(errors, scores), shares @ errors[:, 1]])
        return float(-shares @ np.vecdot(targets, logs)), gradient

    bounds = [(_LOWEST_SLOPE, None), (None, None) if classes == 2 else (0, 0)]
    options = {"gtol": 1e-9, "ftol": 1e-14}
    best = minimize(loss, [1.0, 0.0], jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return float(best.x[0] / unit), float(best.x[1])
