"""Factorisations of a design that keep their digits when its columns are nearly collinear."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bools, Floats, Rows, Scaling, saved_as
from tui_eval_builtin.families.linear.algebra.moments import (
    moments_of,
    scaling_of,
    target_mean,
    weighted_pieces,
)

ALIASED = 1e-7
"""A direction this much shorter than the longest is rounding error. R's lm has the same bound."""
WORST_CONDITION = 1e6
"""Up to this ratio of eigenvalues, solving from a Gram matrix keeps about ten digits."""


def triangle(pieces: Iterable[Floats]) -> Floats:
    """R of the QR factorisation of a tall matrix that comes in pieces."""
    factors: list[Floats] = []
    for piece in pieces:
        factors = [np.asarray(np.linalg.qr(np.vstack([*factors, piece]), mode="r"))]
    return factors[0]


def standardised_triangle(rows: Rows, scaling: Scaling, mean: float) -> Floats:
    """R of √W·[Z, y − mean]. Least squares on its few rows equals least squares on them all."""
    factor = triangle(weighted_pieces(rows, scaling.centre, mean))[1:, 1:]
    factor[:, :-1] /= scaling.scale
    return factor


def spectrum(gram: Floats, penalty: float = 0) -> tuple[Floats, Floats, Bools]:
    """Eigenvalues, eigenvectors, and whether they can be trusted once `penalty` is added.

    An aliased direction gets an infinite eigenvalue, so that no solution moves along it.
    """
    values, vectors = np.linalg.eigh(gram)
    largest = values[..., -1:]
    values = np.where(values > ALIASED**2 * largest, values, np.inf)
    return values, vectors, np.all((values + penalty) * WORST_CONDITION > largest, axis=-1)


@saved_as("axes")
@dataclass(frozen=True, eq=False)
class Axes:
    """The principal axes V of the standardised columns Z, less the aliased ones."""

    scaling: Scaling
    mean: float
    """The target's mean."""
    vectors: Floats
    values: Floats
    """The diagonal of V′Z′WZV."""
    cross: Floats
    """V′Z′Wy."""
    scores: Floats | None = None
    """ZV, where the dual form gives it without another pass over the columns."""

    @classmethod
    def of(cls, rows: Rows, usable: Bools | bool = True) -> Axes:
        if len(rows) > rows.x.shape[1] > 0:
            moments, scaling, mean = moments_of(rows, usable)
            values, vectors, sound = spectrum(moments.gram)
            if sound:
                real = np.isfinite(values)
                vectors = vectors[:, real]
                return cls(scaling, mean, vectors, values[real], moments.cross @ vectors)
        else:
            scaling, mean = scaling_of(rows, usable), target_mean(rows)
            if rows.x.shape[1] and (axes := cls._of_wide(rows, scaling, mean)):
                return axes
        factor = standardised_triangle(rows, scaling, mean)
        right, lengths, left = np.linalg.svd(factor[:, :-1].T, full_matrices=False)
        real = lengths > ALIASED * lengths.max(initial=0)
        cross = lengths * (left @ factor[:, -1])
        return cls(scaling, mean, right[:, real], lengths[real] ** 2, cross[real])

    @classmethod
    def _of_wide(cls, rows: Rows, scaling: Scaling, mean: float) -> Axes | None:
        """The dual form, from the products between rows. None where it would lose digits."""
        z, roots = scaling.apply(rows.x), np.sqrt(rows.weights)
        products = z @ z.T
        values, vectors, sound = spectrum(products * roots * roots[:, None])
        if not sound:
            return None
        real = np.isfinite(values)
        values, weights = values[real], vectors[:, real] * roots[:, None]
        lengths = np.sqrt(values)
        cross = (rows.y - mean) @ weights * lengths
        weights /= lengths
        return cls(scaling, mean, (weights.T @ z).T, values, cross, products @ weights)

    @property
    def whitening(self) -> Floats:
        """The matrix that makes the standardised columns orthonormal under the weights."""
        return np.asarray(self.vectors / np.sqrt(self.values))
