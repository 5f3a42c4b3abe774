"""Any scikit-learn estimator, by its import path."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from tui_eval.api import Family, Model, Rows, Traits
from tui_eval_builtin.families.nonlinear.scikit_models import ScikitModel
from tui_eval_builtin.scikit_estimators import ScikitSpec, ready_to_fit

_METHODS: dict[Literal["probabilities", "scores", "labels"], str] = {
    "probabilities": "predict_proba",
    "scores": "decision_function",
    "labels": "predict",
}


@dataclass(frozen=True, kw_only=True)
class ScikitLearn(ScikitSpec, Family):
    """Any scikit-learn estimator, as in sklearn:sklearn.svm.SVC C=1,10.

    Name the class by its import path, and its parameters as options. Classes of other packages
    work if they follow scikit-learn's interface. The estimator gets the columns with gaps filled
    and categories as 0/1, but not standardised. Its random_state follows the study's seed.

    Source: Pedregosa and others (2011), Scikit-learn: machine learning in Python.

    French: estimateur scikit-learn.
    """

    role = "model"
    sampling_weights = True

    def traits(self) -> Traits:
        return self._traits

    def fit(self, rows: Rows) -> Model:
        from sklearn import config_context
        from sklearn.utils.validation import has_fit_parameter

        if rows.weighted and not has_fit_parameter(self._unfitted, "sample_weight"):
            rows = rows.resampled().repeated()
        estimator = ready_to_fit(self._unfitted, self._settings, rows)
        # Parameters that one fit accepted need no second check, which is slow beside a small fit.
        with config_context(assume_finite=True, skip_parameter_validation="_checked" in vars(self)):
            model = ScikitModel.fit(estimator, rows, _METHODS[self._traits.output])
        vars(self)["_checked"] = True
        return model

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
