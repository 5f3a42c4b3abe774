"""The two k-fold intervals in common use, and a family whose candidates are independent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import stats

from tui_eval.api import (
    Estimates,
    Evaluator,
    Evidence,
    Family,
    Fit,
    Floats,
    GridModel,
    Ints,
    KFold,
    Metric,
    Model,
    Registry,
    Rows,
    hookimpl,
    option,
)


@dataclass(frozen=True, kw_only=True)
class StudentOverFolds(Evaluator):
    """The mean of the fold scores ± t standard errors, as if folds were independent."""

    def resampling(self) -> KFold:
        return KFold()

    def estimate(self, evidence: Evidence) -> Estimates:
        scores = evidence.split_scores()
        folds, mean = scores.shape[1], scores.mean(axis=1)
        t = stats.t.ppf((1 + evidence.confidence) / 2, folds - 1)
        margin = t * scores.std(axis=1, ddof=1) / np.sqrt(folds)
        return Estimates(mean, (mean - margin, mean + margin))


@dataclass(frozen=True, kw_only=True)
class NormalOverRows(Evaluator):
    """The mean held-out loss ± z standard errors, as if rows were independent."""

    rows: int = option(2, help="Rows in the data")

    def resampling(self) -> KFold:
        return KFold()

    def tally(self, fit: Fit, metric: Metric) -> Floats:
        return np.square(metric.losses(fit.held_out)).sum(axis=-1)

    def estimate(self, evidence: Evidence) -> Estimates:
        mean = evidence.held_out_scores()
        variance = (evidence.tallies().sum(axis=1) - self.rows * mean**2) / (self.rows - 1)
        margin = stats.norm.ppf((1 + evidence.confidence) / 2) * np.sqrt(variance / self.rows)
        return Estimates(mean, (mean - margin, mean + margin))


@dataclass(frozen=True, eq=False)
class _NearerMeans(GridModel):
    columns: list[int]
    rows: Rows

    def predict(self, x: Floats) -> Ints:
        means = (self.rows.x[self.rows.y == code].mean(axis=0) for code in (0, 1))
        return np.argmin([np.abs(x - mean) for mean in means], axis=0).T[self.columns]


@dataclass(frozen=True, eq=False)
class _Alone(Model):
    grid: GridModel

    def predict(self, x: Floats) -> Ints:
        return self.grid.predict(x)[0]


@dataclass(frozen=True, kw_only=True)
class OneFeature(Family):
    """Of two classes, the one whose mean is nearer on a single feature."""

    column: int = option(0, help="The feature to use")

    def fit(self, rows: Rows) -> Model:
        return _Alone(self.fit_grid([self], rows))

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        return _NearerMeans([candidate.column for candidate in grid], rows)


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_evaluator("usual-t", StudentOverFolds)
    registry.add_evaluator("usual-normal", NormalOverRows)
    registry.add_family("one-feature", OneFeature)
