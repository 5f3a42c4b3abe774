"""The principal axes of a Gaussian kernel's feature space, which serve every penalty.

A function Σ cⱼ·k(x, centreⱼ) has the squared norm c′Cc, where C is the kernel among the centres.
The axes are vectors c of norm 1 whose functions are uncorrelated over the training rows. Along them
the fit is ridge or logistic regression with an ordinary penalty.

Where every row is a centre, they come from the eigenvectors of the centred C. Otherwise C = LL′
whitens the kernel K between rows and centres, and they come from those of L⁻¹K′WKL⁻¹′. That needs
one pass over the rows, and never holds K.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tui_eval.api import Floats, Rows, Scaling, saved_as
from tui_eval_builtin.families.linear.algebra.moments import row_chunks, scaling_of, target_mean

_JITTER = 1e-6
"""Added to the diagonal of C before whitening, so that close centres magnify no rounding error."""
_LEAST_EXACT, _LEAST_SAMPLED = 1e-13, 1e-10
"""An axis with less variance is rounding error."""
_FARTHEST = 1e100


@saved_as("gaussian-kernel")
@dataclass(frozen=True, eq=False)
class GaussianKernel:
    scaling: Scaling
    """Into units in which the kernel is exp(−‖u − centre‖²)."""
    terms: Floats
    """(centres, columns + 2): [2·centre, −1, −‖centre‖²], so one product gives every exponent."""

    @classmethod
    def of(cls, rows: Rows, width: float, centres: Floats) -> GaussianKernel:
        standard = scaling_of(rows)
        varies = np.isfinite(standard.scale)
        # Standardised, a rare level would put its rows out of reach of all the others.
        stretch = np.where(rows.columns.is_level & varies, standard.scale, 1.0)
        variance = np.square(stretch[varies]).sum() or 1.0
        scaling = Scaling(standard.centre, standard.scale / stretch * width * np.sqrt(2 * variance))
        u = scaling.apply(centres)
        return cls(scaling, np.column_stack([2 * u, -np.ones(len(u)), -np.vecdot(u, u)]))

    def between(self, x: Floats) -> Floats:
        """(rows, centres)."""
        u = self.scaling.apply(x).clip(-_FARTHEST, _FARTHEST)
        exponents = np.column_stack([u, np.vecdot(u, u), np.ones(len(u))]) @ self.terms.T
        # Far below −100 the result is subnormal, on which arithmetic is many times slower.
        return np.exp(exponents.clip(-100, 0, out=exponents), out=exponents)

    def pieces(self, x: Floats) -> Iterator[tuple[slice, Floats]]:
        """The kernel between rows and centres, a few rows at a time."""
        return ((chunk, self.between(x[chunk])) for chunk in row_chunks(len(x), len(self.terms)))


class KernelAxes:
    means: Floats
    """The mean of each centre's kernel over the training rows."""
    directions: Floats
    """(centres, axes): each axis as weights on the centres' kernels, less their means."""
    values: Floats
    """Each axis's weighted sum of squares over the rows."""
    cross: Floats
    """Each axis's weighted sum of products with the target."""

    def __init__(self, rows: Rows, width: float, most_centres: int) -> None:
        self._rows = rows
        exact = len(rows) <= most_centres
        rng = np.random.default_rng(rows.seed)
        centres = rows.x if exact else rows.x[rng.choice(len(rows), most_centres, replace=False)]
        self.kernel = GaussianKernel.of(rows, width, centres)
        residuals = rows.weights * (rows.y - target_mean(rows))
        (self._of_all_rows if exact else self._of_a_sample)(self.kernel.between(centres), residuals)

    def design(self, directions: Floats) -> Floats:
        """(1 + directions, rows): a constant, and the training rows along each direction."""
        design = np.ones((1 + directions.shape[1], len(self._rows)))
        for chunk, piece in self.kernel.pieces(self._rows.x):
            piece -= self.means
            design[1:, chunk] = directions.T @ piece.T
        return design

    def _of_all_rows(self, among: Floats, residuals: Floats) -> None:
        roots, shares = np.sqrt(self._rows.weights), self._rows.weights / self._rows.weights.sum()
        self.means = shares @ among
        among -= self.means
        among -= (among @ shares)[:, None]
        self.values, vectors = self._spectrum(among * roots * roots[:, None], _LEAST_EXACT)
        # The weights of an axis sum to 0, but for a rounding error that a small α would magnify.
        weights = vectors * roots[:, None]
        self.directions = (weights - np.outer(shares, weights.sum(axis=0))) / np.sqrt(self.values)
        self.cross = (residuals / roots) @ vectors * np.sqrt(self.values)

    def _of_a_sample(self, among: Floats, residuals: Floats) -> None:
        weights, near_means = self._rows.weights, among.mean(axis=0)
        gram, sums = np.zeros_like(among), np.zeros((2, len(among)))
        for chunk, piece in self.kernel.pieces(self._rows.x):
            piece -= near_means
            sums += np.array([weights[chunk], residuals[chunk]]) @ piece
            if (weights[chunk] != 1).any():
                piece *= np.sqrt(weights[chunk, None])
            gram += piece.T @ piece
        excess = sums[0] / weights.sum()
        gram -= np.outer(sums[0], excess)
        whitening = _inverse_root(among + _JITTER * np.eye(len(among)))
        self.values, vectors = self._spectrum(whitening @ gram @ whitening.T, _LEAST_SAMPLED)
        self.means, self.directions = near_means + excess, whitening.T @ vectors
        self.cross = sums[1] @ self.directions

    def _spectrum(self, matrix: Floats, least: float) -> tuple[Floats, Floats]:
        values, vectors = np.linalg.eigh(matrix)
        real = values > least * self._rows.weights.sum()
        return values[real], vectors[:, real]


def _inverse_root(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.inv(np.linalg.cholesky(matrix)), dtype=float)
