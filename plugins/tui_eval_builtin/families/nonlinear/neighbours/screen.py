"""A single-precision prefilter for nearest neighbours, which never misses a true one.

One matrix product in single precision gives ‖t‖² − 2q·t, the squared distance from the query q to
each point t, less ‖q‖². A point within d of q has ‖t‖ ≤ ‖q‖ + d, so its rounding error is a few
times columns·ε·(‖q‖² + d²). The shortlist reaches that much further than the k-th point.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tui_eval.api import Floats, Ints, saved_as

_EPSILON = 2.0**-23
_UNDERFLOW = 1e-36
_FARTHEST = 1e15


@saved_as("knn-screen")
@dataclass(frozen=True, eq=False)
class Screen:
    centre: Floats
    """The median, near which rounding is least. One wild value would move a mean."""
    unit: float
    terms: NDArray[np.float32]
    """(columns + 1, points): −2t above ‖t‖²."""

    @classmethod
    def of(cls, points: Floats) -> Screen:
        centre = np.median(points[:: 1 + len(points) // 100], axis=0)
        moved = points - centre
        unit = float(np.abs(moved).max()) or 1.0
        moved /= unit
        terms = np.vstack([-2 * moved.T, np.einsum("ij,ij->i", moved, moved)])
        return cls(centre, unit, terms.astype(np.float32))

    def shortlist(
        self, queries: Floats, k: int, widening: Floats | float = 1.0
    ) -> tuple[Ints, Ints]:
        """(query, point) pairs, with all points within `widening` × the k-th squared distance."""
        width, size = self.terms.shape
        # A query that had to be clipped is so far away that its margin takes in every point.
        moved = ((queries - self.centre) / self.unit).clip(-_FARTHEST, _FARTHEST)
        ranks = np.column_stack([moved, np.ones(len(moved))]).astype(np.float32) @ self.terms
        # The k-th lowest of some sets' minima is at least the k-th lowest of all, and is cheaper.
        sets = min(size, max(8 * k, 256, size // 64))
        minima = ranks[:, : size - size % sets].reshape(len(moved), -1, sets).min(axis=1)
        last = min(k, sets) - 1
        norms = np.vecdot(moved, moved)
        reach = np.partition(minima, last, axis=1)[:, last] + norms
        rounding = 8 * (width + 2) * _EPSILON * (norms + np.abs(reach)) + _UNDERFLOW
        limits = ((reach + rounding) * widening - norms).astype(np.float32)
        return np.divmod(np.flatnonzero(ranks <= limits[:, None]), size)
