"""Model format 1: a pickle that names classes by the modules that they had in 0.1 and 0.2."""
# ruff: noqa: E501

import io
import pickle
from dataclasses import replace
from typing import Any

from tui_eval._core.data.dataset import Notation
from tui_eval._core.models.winner import FittedWinner
from tui_eval._store.migrations.reading_rules import LACKING_IN_0_1, LACKING_IN_0_2

_MOVED = {
    "tui_eval._core.arrays": "tui_eval._core.support.arrays",
    "tui_eval._core.errors": "tui_eval._core.support.errors",
    "tui_eval._core.text": "tui_eval._core.support.text",
    "tui_eval._core.seeds": "tui_eval._core.support.seeds",
    "tui_eval._core.limits": "tui_eval._core.support.limits",
    "tui_eval._core.resources": "tui_eval._core.support.resources",
    "tui_eval._core.capture": "tui_eval._core.support.capture",
    "tui_eval._core.formats": "tui_eval._core.support.formats",
    "tui_eval._core.pickling": "tui_eval._core.support.pickling",
    "tui_eval._core.study": "tui_eval._core.study.study",
    "tui_eval._core.study_option": "tui_eval._core.study.study_option",
    "tui_eval._core.options": "tui_eval._core.study.options",
    "tui_eval._core.predictions": "tui_eval._core.scores.predictions",
    "tui_eval._core.prediction_set": "tui_eval._core.scores.prediction_set",
    "tui_eval._core.losses": "tui_eval._core.scores.losses",
    "tui_eval._core.prediction_intervals": "tui_eval._core.scores.prediction_intervals",
    "tui_eval._core.bounds": "tui_eval._core.scores.bounds",
    "tui_eval._core.dataset": "tui_eval._core.data.dataset",
    "tui_eval._core.rows": "tui_eval._core.data.rows",
    "tui_eval._core.variable": "tui_eval._core.data.variable",
    "tui_eval._core.references": "tui_eval._core.data.references",
    "tui_eval._core.naive": "tui_eval._core.data.naive",
    "tui_eval._core.preprocessing": "tui_eval._core.data.preprocessing",
    "tui_eval._core.splits": "tui_eval._core.splitting.splits",
    "tui_eval._core.resamplings": "tui_eval._core.splitting.resamplings",
    "tui_eval._core.inner_splits": "tui_eval._core.splitting.inner_splits",
    "tui_eval._core.block": "tui_eval._core.splitting.block",
    "tui_eval._core.finding": "tui_eval._core.explanations.finding",
    "tui_eval._core.equation": "tui_eval._core.explanations.equation",
    "tui_eval._core.figure": "tui_eval._core.explanations.figure",
    "tui_eval._core.registry": "tui_eval._core.kinds.registry",
    "tui_eval._core.fitting": "tui_eval._core.models.fitting",
    "tui_eval._core.pipeline": "tui_eval._core.models.pipeline",
    "tui_eval._core.blend": "tui_eval._core.models.blend",
    "tui_eval._core.winner": "tui_eval._core.models.winner",
    "tui_eval._core.result": "tui_eval._core.results.result",
    "tui_eval._core.events": "tui_eval._core.results.events",
    "tui_eval._core.journal": "tui_eval._core.results.journal",
    "tui_eval._core.outcomes": "tui_eval._core.results.outcomes",
    "tui_eval_builtin.families.linear.bsplines": "tui_eval_builtin.families.linear.bases.bsplines",
    "tui_eval_builtin.families.linear.monomials": "tui_eval_builtin.families.linear.bases.monomials",
    "tui_eval_builtin.families.linear.kernel_axes": "tui_eval_builtin.families.linear.bases.kernel_axes",
    "tui_eval_builtin.families.linear.spline_terms": "tui_eval_builtin.families.linear.bases.spline_terms",
    "tui_eval_builtin.families.linear.lasso_classes": "tui_eval_builtin.families.linear.solvers.lasso_classes",
    "tui_eval_builtin.families.linear.lasso_path": "tui_eval_builtin.families.linear.solvers.lasso_path",
    "tui_eval_builtin.families.linear.log_loss": "tui_eval_builtin.families.linear.solvers.log_loss",
    "tui_eval_builtin.families.linear.logistic_fit": "tui_eval_builtin.families.linear.solvers.logistic_fit",
    "tui_eval_builtin.families.linear.newton": "tui_eval_builtin.families.linear.solvers.newton",
    "tui_eval_builtin.families.linear.polynomial_fit": "tui_eval_builtin.families.linear.solvers.polynomial_fit",
    "tui_eval_builtin.families.linear.spline_classes": "tui_eval_builtin.families.linear.solvers.spline_classes",
    "tui_eval_builtin.families.linear.spline_fit": "tui_eval_builtin.families.linear.solvers.spline_fit",
    "tui_eval_builtin.families.linear.subset_search": "tui_eval_builtin.families.linear.solvers.subset_search",
    "tui_eval_builtin.families.linear.moments": "tui_eval_builtin.families.linear.algebra.moments",
    "tui_eval_builtin.families.linear.factors": "tui_eval_builtin.families.linear.algebra.factors",
    "tui_eval_builtin.families.linear.hyperplanes": "tui_eval_builtin.families.linear.algebra.hyperplanes",
    "tui_eval_builtin.families.linear.deferred_facts": "tui_eval_builtin.families.linear.algebra.deferred_facts",
}
_RENAMED = {
    ("tui_eval_builtin.steps.select", "Selection"): "KeptColumns",
    ("tui_eval_builtin.steps.calibrate", "Calibration"): "FittedCalibration",
}


def unpickle(payload: bytes) -> Any:
    return _Unpickler(io.BytesIO(payload)).load()


def with_reading_rules(
    winner: FittedWinner, header: dict[str, Any]
) -> tuple[FittedWinner, tuple[str, ...]]:
    """The winner, and the reading rules that it was fitted without."""
    if all(vars(feature).get("notation") for feature in winner.features):
        return winner, tuple(header.get("read_without", LACKING_IN_0_2))
    features = tuple(replace(feature, notation=Notation()) for feature in winner.features)
    return replace(winner, features=features), LACKING_IN_0_1


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return super().find_class(_MOVED.get(module, module), _RENAMED.get((module, name), name))
