"""Linear discriminant analysis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval.api import Facts, Rows, Traits
from tui_eval_builtin.families.linear.algebra.factors import Axes
from tui_eval_builtin.families.linear.algebra.hyperplanes import Softmaxes
from tui_eval_builtin.shared_fits import GridFamily

_LEAST_WITHIN = 1e-6
"""A direction along which no class varies would otherwise get an infinite coefficient."""


@dataclass(frozen=True, kw_only=True)
class Lda(GridFamily):
    """Gaussian classes that share one covariance matrix.

    Class k scores x′Σ⁻¹μₖ − μₖ′Σ⁻¹μₖ/2 + ln πₖ, with the class means μ, the pooled covariance Σ
    (divisor N − classes) and the priors π all from the training part. It has nothing to tune, and
    is steadier than logistic regression on few rows or well-separated classes. Each category drops
    its first level.

    Source: Fisher (1936), The use of multiple measurements in taxonomic problems.

    French: analyse discriminante linéaire.
    """

    def traits(self) -> Traits:
        return Traits(
            tasks=("classification",), output="probabilities", weights=True, coefficients=True
        )

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> Softmaxes:
        axes = Axes.of(rows, rows.columns.without_first_levels())
        seen = np.flatnonzero(np.bincount(rows.y))
        membership = (rows.y == seen[:, None]) * rows.weights
        sizes = membership.sum(axis=1)
        # Whitened, the total scatter is I, so the scatter within classes is I less that between.
        means = membership @ axes.scaling.apply(rows.x) @ axes.whitening / sizes[:, None]
        _, between, directions = np.linalg.svd(np.sqrt(sizes)[:, None] * means, full_matrices=False)
        variances = (1 - between**2).clip(min=_LEAST_WITHIN) / max(sizes.sum() - len(seen), 1)
        means = means @ directions.T
        slopes = (means / variances) @ directions @ axes.whitening.T
        intercepts = np.log(sizes / sizes.sum()) - np.vecdot(means / variances, means) / 2
        terms = 1 + len(axes.values)
        facts = Facts(
            dof=float((len(seen) - 1) * terms), vc_dimension=terms if rows.classes == 2 else None
        )
        return Softmaxes(
            scaling=axes.scaling,
            slopes=np.tile(slopes, (len(grid), 1, 1)),
            intercepts=np.tile(intercepts, (len(grid), 1)),
            seen=seen,
            classes=rows.classes,
            known=[facts] * len(grid),
        )
