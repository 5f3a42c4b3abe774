"""A fitted support vector machine, as arrays, so that a saved one needs no scikit-learn."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from tui_eval.api import Facts, Floats, Ints, Model, chunks, saved_as
from tui_eval_builtin.families.nonlinear.scikit_models import scores_of_all_classes


@saved_as("svm")
@dataclass(frozen=True, eq=False, kw_only=True)
class Machine(Model):
    """kernel(x, points) @ weights + offsets."""

    kernel: str
    gamma: float
    points: Floats
    weights: Floats
    offsets: Floats
    by_pairs: bool
    """Whether an output sets one class against another, and not against the rest."""
    seen: Ints
    classes: int
    converged: bool

    def predict(self, x: Floats) -> Floats:
        scores = np.empty((len(x), len(self.offsets)))
        for some in chunks(len(x), len(self.points) + 1):
            scores[some] = self._similarities(x[some]) @ self.weights + self.offsets
        if not self.classes:
            return scores[:, 0]
        if self.by_pairs:
            scores = _by_votes(scores, len(self.seen))
        return scores_of_all_classes(scores, self.seen, self.classes)

    def facts(self) -> Facts:
        return Facts(converged=self.converged)

    def _similarities(self, x: Floats) -> Floats:
        from scipy.spatial.distance import cdist

        if self.kernel == "rbf":
            return np.asarray(np.exp(-self.gamma * cdist(x, self.points, "sqeuclidean")))
        products = x @ self.points.T
        return products if self.kernel == "linear" else (self.gamma * products + 1) ** 3


def weights_by_pair(svc: Any) -> Floats:
    """Unfolds `dual_coef_`, where each support vector has a line for each class but its own."""
    owners = np.repeat(np.arange(len(svc.classes_)), svc.n_support_)
    return np.column_stack(
        [
            svc.dual_coef_[other - 1] * (owners == one) + svc.dual_coef_[one] * (owners == other)
            for one, other in combinations(range(len(svc.classes_)), 2)
        ]
    )


def _by_votes(by_pair: Floats, classes: int) -> Floats:
    """One-against-one votes, plus under a third of a vote from the margins to break ties."""
    one, other = np.eye(classes)[np.array(np.triu_indices(classes, 1))]
    votes, margins = (by_pair >= 0) @ one + (by_pair < 0) @ other, by_pair @ (one - other)
    return np.asarray(votes + margins / (3 * (np.abs(margins) + 1)))
