"""Naive Bayes, for numbers and categories together."""

from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bools, Family, Floats, Ints, Model, Rows, Scaling, Traits, saved_as
from tui_eval_builtin.families.nonlinear.scikit_models import in_all_classes
from tui_eval_builtin.families.nonlinear.targets import target_columns
from tui_eval_builtin.softmax import softmax

_ADDED_VARIANCE = 1e-9


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Family):
    """Naive Bayes: treats the features as independent within a class.

    P(class | x) ∝ P(class)·Π P(xⱼ | class). A number is Gaussian within each class. A category
    follows its levels' counts in the class, plus one. It needs few rows and no tuning. Features
    that go together count twice, so trust its ranking more than its probabilities.

    Source: Hand and Yu (2001), Idiot's Bayes: not so stupid after all?

    French: classifieur bayésien naïf.
    """

    sampling_weights = True

    def traits(self) -> Traits:
        return Traits(tasks=("classification",), output="probabilities", weights=True)

    def fit(self, rows: Rows) -> Model:
        seen, is_level = np.unique(rows.y), rows.columns.is_level
        weights = target_columns(rows)[seen] * rows.weights
        totals = weights.sum(axis=1)
        shares = weights / totals[:, None]

        scaling = Scaling.of(rows.x[:, ~is_level], rows.weights)
        z = scaling.apply(rows.x[:, ~is_level])
        means = shares @ z
        variances = shares @ np.square(z - means[seen.searchsorted(rows.y)]) + _ADDED_VARIANCE

        counts = weights @ rows.x[:, is_level]
        is_shown = counts.any(axis=0)
        feature = rows.columns.feature[is_level]
        levels = np.bincount(feature, is_shown)[feature]
        log_shares = np.log((counts + 1) / (totals[:, None] + levels)) * is_shown

        offsets = np.log(totals) - np.log(variances).sum(axis=1) / 2
        return _Densities(
            seen, rows.classes, is_level, scaling, means, variances, log_shares, offsets
        )


@saved_as("densities")
@dataclass(frozen=True, eq=False)
class _Densities(Model):
    seen: Ints
    classes: int
    is_level: Bools
    scaling: Scaling
    means: Floats
    variances: Floats
    log_shares: Floats
    """(seen classes, levels). 0 for a level that no training row has, which thus says nothing."""
    offsets: Floats

    def predict(self, x: Floats) -> Floats:
        z = self.scaling.apply(x[:, ~self.is_level])
        log_joint = self.offsets + x[:, self.is_level] @ self.log_shares.T
        for place, (mean, variance) in enumerate(zip(self.means, self.variances, strict=True)):
            log_joint[:, place] -= np.square(z - mean) @ (0.5 / variance)
        return in_all_classes(softmax(log_joint), self.seen, self.classes)
