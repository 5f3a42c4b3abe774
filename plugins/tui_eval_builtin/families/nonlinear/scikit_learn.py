"""Any scikit-learn estimator, by its import path."""

import ast
import copy
import importlib
import sys
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, reduce
from typing import Any, Literal, Self

import numpy as np

from tui_eval.api import Family, Model, Rows, Traits, Value, suggest
from tui_eval_builtin.families.nonlinear.scikit_models import ScikitModel

_EXAMPLE = "sklearn:sklearn.svm.SVC"
_METHODS: dict[Literal["probabilities", "scores", "labels"], str] = {
    "probabilities": "predict_proba",
    "scores": "decision_function",
    "labels": "predict",
}
_USUAL_INNER_FOLDS = 5


@dataclass(frozen=True, kw_only=True)
class ScikitLearn(Family):
    """Any scikit-learn estimator, as in sklearn:sklearn.svm.SVC C=1,10.

    Name the class by its import path, and its parameters as options. Classes of other packages
    work if they follow scikit-learn's interface. The estimator gets the columns with gaps filled
    and categories as 0/1, but not standardised. Its random_state follows the study's seed.

    Source: Pedregosa and others (2011), Scikit-learn: machine learning in Python.

    French: estimateur scikit-learn.
    """

    path: str
    parameters: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def from_spec(cls, suffix: str, options: Mapping[str, Value]) -> Self:
        known = _default_estimator(suffix).get_params()
        for name in options:
            if name not in known:
                raise ValueError(f'{suffix} has no parameter "{name}". {suggest(name, known)}')
        parameters = tuple((name, _with_tuples(value)) for name, value in options.items())
        return cls(path=suffix, parameters=parameters)

    def traits(self) -> Traits:
        return self._traits

    def fit(self, rows: Rows) -> Model:
        from sklearn import config_context

        estimator, settings = copy.deepcopy(self._unfitted), self._settings
        for name, value in settings.items():
            *owners, last = name.split("__")
            if last == "random_state" and value is None:
                reduce(getattr, owners, estimator).random_state = rows.seed
        if isinstance(folds := settings.get("cv", ""), int | None):
            _keep_origins_together(estimator, folds or _USUAL_INNER_FOLDS, rows)
        with config_context(assume_finite=True):
            return ScikitModel.fit(estimator, rows, _METHODS[self._traits.output])

    @cached_property
    def _unfitted(self) -> Any:
        """The estimator, built once: looking up parameters takes longer than many a small fit."""
        return _default_estimator(self.path).set_params(**dict(self.parameters))

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return dict(self._unfitted.get_params())

    @cached_property
    def _traits(self) -> Traits:
        """Its traits. Never `weights`: to many estimators, a weight of 2 is not the row twice."""
        from sklearn.base import is_classifier

        estimator, settings = self._unfitted, self._settings
        limits = [settings.get(name, 0) for name in ("max_depth", "max_leaf_nodes")]
        return Traits(
            tasks=("classification" if is_classifier(estimator) else "regression",),
            output=next(output for output, name in _METHODS.items() if hasattr(estimator, name)),
            memorises=settings.get("n_neighbors") == 1
            or settings.get("weights") == "distance"
            or (limits == [None, None] and settings.get("min_samples_leaf") == 1),
        )


def _default_estimator(path: str) -> Any:
    from sklearn.base import is_classifier, is_regressor

    found = _import(path)
    needed = ("fit", "predict", "get_params", "set_params", "__sklearn_tags__")
    if isinstance(found, type) and all(hasattr(found, name) for name in needed):
        try:
            estimator = found()
        except TypeError as error:
            raise ValueError(f"{path} cannot be built from options alone: {error}") from error
        if is_classifier(estimator) or is_regressor(estimator):
            return estimator
    raise ValueError(
        f"{path} is not a scikit-learn classifier or regressor. Name one, as in {_EXAMPLE}."
    )


def _import(path: str) -> object:
    module, _, name = path.rpartition(".")
    parts = path.split(".")
    # Importing runs code, so modules that cannot hold an estimator are not even tried.
    if parts[0] in sys.stdlib_module_names or "__main__" in parts:
        return None
    cause = ""
    if module and all(part.isidentifier() for part in parts):
        try:
            with warnings.catch_warnings(action="ignore"):
                return getattr(importlib.import_module(module), name)
        except (ImportError, AttributeError) as error:
            cause = f" ({error})" if isinstance(error, ImportError) else ""
    paths = _bundled_paths()
    close = get_close_matches(name.casefold(), paths, n=1)
    advice = f'Did you mean "{paths[close[0]]}"?' if close else f"Write it as in {_EXAMPLE}."
    raise ValueError(f'there is no estimator "{path}"{cause}. {advice}')


def _bundled_paths() -> dict[str, str]:
    """The public path of each of scikit-learn's own estimators, by its name in lower case."""
    from sklearn.utils import all_estimators

    return {
        name.casefold(): ".".join([*found.__module__.split(".")[:2], name])
        for name, found in all_estimators(["classifier", "regressor"])
    }


def _with_tuples(value: Value) -> Any:
    """Reads "(20,10)", as for the sizes of hidden layers."""
    if not (isinstance(value, str) and value.startswith("(")):
        return value
    try:
        return ast.literal_eval(value)
    except (ValueError, SyntaxError) as error:
        raise ValueError(f'"{value}" must be a tuple of numbers, as in (20,10).') from error


def _keep_origins_together(estimator: Any, folds: int, rows: Rows) -> None:
    """Gives an estimator's inner cross-validation folds that keep copies and groups together."""
    from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

    units = len(np.unique(rows.origin))
    if units < len(rows):
        splitter = (StratifiedGroupKFold if rows.classes else GroupKFold)(min(folds, units))
        with warnings.catch_warnings(action="ignore"):
            estimator.set_params(cv=list(splitter.split(rows.x, rows.y, rows.origin)))
