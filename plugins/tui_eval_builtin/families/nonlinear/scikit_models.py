"""Adapters for scikit-learn estimators: silent fits, aligned class columns, standardised inputs."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tui_eval.api import Facts, Floats, Ints, Model, Rows, Scaling, saved_as
from tui_eval_builtin.softmax import softmax

_SCORE_OF_ABSENT_CLASS = -1e30
_DECIMALS = 6


def fit_quietly(estimator: Any, rows: Rows) -> bool:
    """Fits in place, lets no warning out, and says whether the solver converged."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        estimator.fit(rows.x, rows.y, **({"sample_weight": rows.weights} if rows.weighted else {}))
    return not any(issubclass(each.category, ConvergenceWarning) for each in caught)


def in_all_classes(columns: Floats, seen: Ints, classes: int, absent: float = 0.0) -> Floats:
    """Spreads one column for each class `seen` in training over all the dataset's classes."""
    spread = np.full((len(columns), classes), absent)
    spread[:, seen] = columns
    return spread


def scores_of_all_classes(scores: Floats, seen: Ints, classes: int) -> Floats:
    """One score for each of the dataset's classes. A single column is the second of two."""
    if scores.ndim == 1 or scores.shape[1] == 1:
        scores = np.column_stack([-scores, scores])
    return in_all_classes(scores, seen, classes, _SCORE_OF_ABSENT_CLASS)


def classes_seen(estimator: Any) -> Ints:
    """The class codes in an estimator's training rows. Empty for a regressor."""
    return np.asarray(getattr(estimator, "classes_", ()), dtype=np.intp)


def probabilities(logits: Floats, seen: Ints, classes: int) -> Floats:
    """The softmax, in all classes. A single column is the log-odds of the second of two."""
    if logits.shape[1] == 1:
        logits = np.column_stack([np.zeros(len(logits)), logits])
    return in_all_classes(softmax(logits.copy(order="K")), seen, classes)


@saved_as("scikit-model", as_data=False)
@dataclass(frozen=True, eq=False)
class ScikitModel(Model):
    estimator: Any
    method: str
    """The estimator's method that predicts."""
    classes: int
    converged: bool

    @classmethod
    def fit(cls, estimator: Any, rows: Rows, method: str) -> ScikitModel:
        """Fits the estimator. A classifier will predict by `method`."""
        converged = fit_quietly(estimator, rows)
        return cls(estimator, method if rows.classes else "predict", rows.classes, converged)

    def predict(self, x: Floats) -> Floats:
        from sklearn import config_context

        # One check spares scikit-learn several. Its trees need numbers that single precision holds.
        is_finite = bool(np.abs(x).max(initial=0) <= np.finfo(np.float32).max)
        with warnings.catch_warnings(action="ignore"), config_context(assume_finite=is_finite):
            answer = np.asarray(getattr(self.estimator, self.method)(x))
        if self.method == "predict":
            return answer.reshape(len(x))
        if self.method == "predict_proba":
            return in_all_classes(answer, self.estimator.classes_, self.classes)
        return scores_of_all_classes(answer, self.estimator.classes_, self.classes)

    def facts(self) -> Facts:
        return Facts(converged=self.converged)


@saved_as("target-units")
@dataclass(frozen=True, eq=False)
class TargetUnits:
    """Standardises a numeric target, as tolerances and penalties assume. Classes pass through."""

    centre: float = 0.0
    scale: float = 1.0

    @classmethod
    def standardise(cls, rows: Rows) -> tuple[Rows, TargetUnits]:
        if rows.classes:
            return rows, cls()
        y = rows.y[:, None]
        scaling = Scaling.of(y, rows.weights)
        scale = float(np.nan_to_num(scaling.scale[0], posinf=0.0))
        return replace(rows, y=scaling.apply(y)[:, 0]), cls(float(scaling.centre[0]), scale)

    def restore(self, predicted: Floats | Ints) -> Floats:
        return self.centre + self.scale * predicted


@saved_as("standardised")
@dataclass(frozen=True, eq=False)
class Standardised(Model):
    """A model of standardised columns and target."""

    scaling: Scaling
    units: TargetUnits
    model: Model

    @classmethod
    def fit(cls, fit: Callable[[Rows], Model], rows: Rows) -> Standardised:
        scaling = Scaling.of(rows.x, rows.weights)
        rows, units = TargetUnits.standardise(rows)
        # An iterative solver magnifies the last digits, which depend on the columns' units.
        x, y = scaling.apply(rows.x).round(_DECIMALS), rows.y.round(_DECIMALS)
        return cls(scaling, units, fit(replace(rows, x=x, y=y)))

    def predict(self, x: Floats) -> Floats:
        return self.units.restore(self.model.predict(self.scaling.apply(x)))

    def facts(self) -> Facts:
        return self.model.facts()
