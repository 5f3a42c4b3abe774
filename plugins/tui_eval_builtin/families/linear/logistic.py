"""Logistic regression."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tui_eval.api import Block, DataShape, Floats, Rows, Traits, option, refit
from tui_eval_builtin.families.linear.algebra.deferred_facts import deferred
from tui_eval_builtin.families.linear.algebra.hyperplanes import Softmaxes
from tui_eval_builtin.families.linear.decades import decades
from tui_eval_builtin.families.linear.solvers.logistic_fit import LogisticFit
from tui_eval_builtin.shared_fits import GridFamily

_MANY_COEFFICIENTS = 200
"""With more, a weakly penalised fit is slow enough that the default grid holds fewer."""


@dataclass(frozen=True, kw_only=True)
class Logistic(GridFamily):
    """Class probabilities whose log odds are linear in the columns.

    Minimises c·Σ log-loss + ‖w‖²/2 on standardised columns, with a free intercept; it is
    multinomial for more than two classes. A good first classifier. c=inf is plain maximum
    likelihood, which has no solution when a hyperplane separates the classes: the fit then stops
    and warns.

    Source: Cox (1958), The regression analysis of binary sequences; le Cessie and van Houwelingen
    (1992), Ridge estimators in logistic regression.

    French: régression logistique.
    """

    c: float = option(
        1.0, above=0, maximum=math.inf, simpler="lower", help="Weight of the fit; inf is no penalty"
    )

    def traits(self) -> Traits:
        return Traits(
            tasks=("classification",),
            output="probabilities",
            weights=True,
            likelihood=True,
            coefficients=True,
            standard_errors=math.isinf(self.c),
        )

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        coefficients = min(data.rows, data.columns) * (data.classes - 1)
        per_decade = 2 if coefficients <= _MANY_COEFFICIENTS else 1
        # c = 4/rows about halves a weak coefficient.
        return f"c={decades(1 / max(data.rows, data.columns), 100, per_decade)}"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> Softmaxes:
        fit = LogisticFit(np.array([candidate.c for candidate in grid]), rows)
        return replace(fit.models, known=deferred(fit.facts, len(grid)))

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: Block) -> Iterator[Floats]:
        """Starts each split from an earlier split's solution and Hessians, which saves steps.

        The loss has one minimum, so the start cannot leak held-out rows into a fit.
        """
        cs = np.array([candidate.c for candidate in grid])
        near = None
        for split in range(len(block)):
            rows, asked = block.prepared(split)
            if (rows.y == rows.y[0]).all():
                yield refit(grid, block, split)
            else:
                fit = LogisticFit(cs, rows, near)
                if near is None or fit.shape > near.shape:
                    near = fit
                yield fit.models.predict(asked)
