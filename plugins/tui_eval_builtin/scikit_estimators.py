"""Building scikit-learn estimators from a spec, for the family and for the step."""

import ast
import copy
import importlib
import sys
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, reduce
from typing import Any, ClassVar, Literal, Self, TypeAlias

import numpy as np

from tui_eval.api import Rows, Value, suggest

Role: TypeAlias = Literal["model", "transformer"]
_KINDS = {"model": ["classifier", "regressor"], "transformer": ["transformer"]}
_EXAMPLES = {
    "model": "sklearn:sklearn.svm.SVC",
    "transformer": "sklearn:sklearn.preprocessing.QuantileTransformer",
}
_USUAL_INNER_FOLDS = 5


@dataclass(frozen=True, kw_only=True)
class ScikitSpec:
    """An estimator's import path and parameters, as a spec gives them."""

    role: ClassVar[Role]

    path: str
    parameters: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def from_spec(cls, suffix: str, options: Mapping[str, Value]) -> Self:
        estimator = _default_estimator(suffix, cls.role)
        return cls(path=suffix, parameters=_checked_parameters(estimator, suffix, options))

    @cached_property
    def _unfitted(self) -> Any:
        """The estimator, built once: looking up parameters takes longer than many a small fit."""
        return _default_estimator(self.path, self.role).set_params(**dict(self.parameters))


def _default_estimator(path: str, role: Role) -> Any:
    from sklearn.base import is_classifier, is_regressor

    found = _import(path, role)
    own = ("predict",) if role == "model" else ("transform", "fit_transform")
    needed = ("fit", "get_params", "set_params", "__sklearn_tags__", *own)
    if isinstance(found, type) and all(hasattr(found, name) for name in needed):
        try:
            estimator = found()
        except TypeError as error:
            raise ValueError(f"{path} cannot be built from options alone: {error}") from error
        if role == "transformer" or is_classifier(estimator) or is_regressor(estimator):
            return estimator
    advice = f"Name one, as in {_EXAMPLES[role]}."
    if role == "model" and hasattr(found, "transform"):
        advice = f'As a step, it needs a model after it: "sklearn:{path} | ridge".'
    raise ValueError(f"{path} is not a scikit-learn {' or '.join(_KINDS[role])}. {advice}")


def _checked_parameters(
    estimator: Any, path: str, options: Mapping[str, Value]
) -> tuple[tuple[str, Any], ...]:
    known = estimator.get_params()
    for name in options:
        if name not in known:
            raise ValueError(f'{path} has no parameter "{name}". {suggest(name, known)}')
    return tuple((name, _with_tuples(value)) for name, value in options.items())


def ready_to_fit(unfitted: Any, settings: Mapping[str, Any], rows: Rows) -> Any:
    """A copy with the rows' seed, and with inner folds that suit them."""
    estimator = copy.deepcopy(unfitted)
    for name, value in settings.items():
        *owners, last = name.split("__")
        if last == "random_state" and value is None:
            reduce(getattr, owners, estimator).random_state = rows.seed
    if isinstance(folds := settings.get("cv", ""), int | None):
        _keep_origins_together(estimator, folds or _USUAL_INNER_FOLDS, rows)
    return estimator


def _import(path: str, role: Role) -> object:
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
    paths = _bundled_paths(role)
    close = get_close_matches(name.casefold(), paths, n=1)
    advice = f'Did you mean "{paths[close[0]]}"?' if close else f"Write it as in {_EXAMPLES[role]}."
    raise ValueError(f'there is no estimator "{path}"{cause}. {advice}')


def _bundled_paths(role: Role) -> dict[str, str]:
    """The public path of each of scikit-learn's own estimators, by its name in lower case."""
    from sklearn.utils import all_estimators

    return {
        name.casefold(): ".".join([*found.__module__.split(".")[:2], name])
        for name, found in all_estimators(_KINDS[role])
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
