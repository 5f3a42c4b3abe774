"""Logistic regression for many c on one training part.

The penalty ‖w‖² is the same along any orthonormal axes, so the fit works along the principal axes
of Z, each stretched to unit variance. That removes aliased directions, leaves no more terms than
rows, and makes the penalty diagonal: 1/(c·λ) on the mean loss, for an axis of eigenvalue λ.

No penalty falls below a tiny floor. It changes no digit that matters where the likelihood has a
maximum. Where classes are separable it has none, and the floor is what stops the coefficients, at a
point that depends neither on the start nor on the rest of the grid.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from tui_eval.api import Facts, Floats, Rows, chunks
from tui_eval_builtin.families.linear.algebra.factors import Axes
from tui_eval_builtin.families.linear.algebra.hyperplanes import Softmaxes
from tui_eval_builtin.families.linear.algebra.moments import row_chunks
from tui_eval_builtin.families.linear.solvers.log_loss import LogLossObjective
from tui_eval_builtin.families.linear.solvers.newton import (
    LARGEST_HESSIAN,
    USUAL_CURVATURE,
    inverse_diagonal,
    inverse_hessians,
    minimise,
)

_FLOOR = 1e-11
_HELD_BY_FLOOR = 1e-3
"""Degrees of freedom that the floor takes away when it, not the data, holds a coefficient."""
_LARGEST_CARRIED = 200
"""With more coefficients, carrying a Hessian to other rows costs more steps than it saves."""


class LogisticFit:
    def __init__(self, cs: Floats, rows: Rows, near: LogisticFit | None = None) -> None:
        """`near` holds the same candidates, fitted on similar rows, to start from."""
        self._rows = rows
        self._axes = axes = Axes.of(rows)
        total = rows.weights.sum()
        self._variances = axes.values / total
        design = np.ones((1 + len(axes.values), len(rows)))
        if axes.scores is None:
            rotation = axes.vectors / np.sqrt(self._variances)
            for chunk in row_chunks(*rows.x.shape):
                design[1:, chunk] = rotation.T @ axes.scaling.apply(rows.x[chunk]).T
        else:
            design[1:] = (axes.scores / np.sqrt(self._variances)).T
        self._loss, self._seen = LogLossObjective.of(design, rows)

        penalties = np.zeros((len(cs), len(design)))
        penalties[:, 1:] = 1 / np.outer(cs, axes.values)
        self._asked = np.tile(penalties, len(self._seen) - 1)
        self._penalties = self._asked.clip(min=_FLOOR)
        self._floored = np.asarray((penalties[:, 1:] < _FLOOR).any(axis=1))
        self._coefficients, inverses = self._start(near)
        self._settled = np.empty(len(cs), dtype=bool)
        size = self._asked.shape[1]
        cells = len(rows) * len(self._seen) + min(size, LARGEST_HESSIAN) ** 2
        for exactly in (False, True):
            alike = np.flatnonzero(self._floored == exactly)
            for some in (alike[chunk] for chunk in chunks(len(alike), cells)):
                guesses = None if inverses is None or exactly else inverses[some]
                self._coefficients[some], self._settled[some] = minimise(
                    self._loss,
                    self._penalties[some],
                    self._coefficients[some],
                    guesses,
                    exactly=exactly,
                )

    @property
    def shape(self) -> tuple[int, int]:
        """How many classes and columns the training part shows."""
        return len(self._seen), self._rows.x.shape[1]

    @property
    def models(self) -> Softmaxes:
        by_class = self._loss.by_class(self._coefficients)
        along = by_class[..., 1:] / np.sqrt(self._variances)
        return Softmaxes(
            scaling=self._axes.scaling,
            slopes=np.tensordot(along, self._axes.vectors.T, 1),
            intercepts=by_class[..., 0],
            seen=self._seen,
            classes=self._rows.classes,
        )

    def facts(self, candidate: int) -> Facts:
        size = self._asked.shape[1]
        asked, converged = self._asked[candidate], bool(self._settled[candidate])
        dof = None if asked.any() else float(size)
        if size <= LARGEST_HESSIAN:
            penalties = self._penalties[candidate]
            variances = inverse_diagonal(self._loss, penalties, self._coefficients[candidate])
            dof = float(size - asked @ variances)
            if self._floored[candidate]:
                converged &= bool((penalties - asked) @ variances < _HELD_BY_FLOOR)
        elif self._floored[candidate]:
            converged = False
        vc_dimension = len(self._loss.design) if self._rows.classes == 2 else None
        return Facts(dof=dof, vc_dimension=vc_dimension, converged=converged)

    def _start(self, near: LogisticFit | None) -> tuple[Floats, Floats | None]:
        """A nearby fit's coefficients and inverse Hessians, carried over to these axes."""
        if near is None or near.shape != self.shape:
            return np.zeros_like(self._asked), None
        candidates, free = len(self._asked), len(self._seen) - 1
        overlap = self._axes.vectors.T @ near._axes.vectors
        carry = np.zeros((len(self._loss.design), len(near._loss.design)))
        carry[0, 0] = 1
        carry[1:, 1:] = overlap * np.sqrt(self._variances[:, None] / near._variances)

        def carried(array: Floats) -> Floats:
            return (array.reshape(-1, carry.shape[1]) @ carry.T).reshape(*array.shape[:-1], -1)

        # Coefficients that separate other rows are a worse start than none.
        start = np.where(self._floored[:, None], 0, carried(near._coefficients))
        if near._inverses is None:
            return start, None
        inverses = carried(carried(near._inverses).mT)
        # An axis that the nearby fit lacks must be able to move too.
        new = np.tile(np.append(0, 1 - np.vecdot(overlap, overlap)), free)
        diagonals = inverses.reshape(candidates, -1)[:, :: len(new) + 1]
        diagonals += new / (USUAL_CURVATURE + self._penalties)
        return start, inverses

    @cached_property
    def _inverses(self) -> Floats | None:
        if self._asked.shape[1] > _LARGEST_CARRIED:
            return None
        return inverse_hessians(self._loss, self._penalties, self._coefficients)
