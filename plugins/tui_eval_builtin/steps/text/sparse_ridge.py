"""Ridge regressions on a sparse matrix, for many penalties at the price of one.

Source: Jegerlehner (1996), Krylov space solvers for shifted linear systems.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from tui_eval.api import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_STEPS = 100


def ridge_slopes(
    x: csr_array,
    y: Floats,
    weights: Floats,
    spreads: Floats,
    penalties: Floats,
    tolerance: float = 0.02,
) -> Floats:
    """(penalties, terms, targets): each b minimises Σw(y − a − xb)² + penalty × Σb²/spread.

    `y` is (rows, targets), `spreads` is (terms, targets), and `penalties` ascend. Conjugate
    gradients solve for the rows' multipliers at the least penalty. The residuals at the others are
    multiples of those, so they need no further product with `x`.
    """
    root, shares = np.sqrt(weights)[:, np.newaxis], weights / weights.sum()
    across = x.T

    def slopes_of(multipliers: Floats) -> Floats:
        return np.asarray(spreads * (across @ (root * multipliers)))

    def centred(values: Floats) -> Floats:
        return np.asarray(root * (values - shares @ values))

    residual = centred(y)
    shifts = (penalties - penalties[0])[:, np.newaxis]
    directions = np.repeat(residual[np.newaxis], len(penalties), axis=0)
    solutions = np.zeros_like(directions)
    size = np.square(residual).sum(axis=0)
    enough = tolerance**2 * size
    step, turn = np.ones_like(size), np.zeros_like(size)
    # Each penalty's residual over the first one's, and the factor by which that last changed.
    multiple, change = np.ones((2, len(penalties), len(size)))
    for _ in range(_MOST_STEPS):
        if not (going := size > enough).any():
            break
        product = centred(x @ slopes_of(directions[0])) + penalties[0] * directions[0]
        curvature = (directions[0] * product).sum(axis=0)
        last_step, step = step, np.divide(size, curvature, out=np.ones_like(size), where=going)
        change = 1 / (1 + shifts * step + step * turn / last_step * (1 - change))
        solutions += (going * step * change)[:, np.newaxis] * directions
        residual = residual - going * step * product
        last_size, size = size, np.square(residual).sum(axis=0)
        turn = np.divide(size, last_size, out=np.zeros_like(size), where=going)
        multiple = multiple * change
        directions *= (turn * change**2)[:, np.newaxis]
        directions += multiple[:, np.newaxis] * residual
    return np.array([slopes_of(each) for each in solutions])
