"""The confusion matrix that a classifier has on endless generated rows. Imports nothing heavy."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tui_eval._core.support.arrays import Floats


def true_confusion(called: Floats, chance: Floats) -> list[list[float]]:
    """Shares of all rows, with true classes in rows and predicted ones in columns.

    At equally likely points, `called` is the predicted class and `chance` that of class 1.
    """
    return [
        [float((truly * (called == label)).mean()) for label in (0, 1)]
        for truly in (1 - chance, chance)
    ]
