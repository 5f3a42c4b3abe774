"""Names for the arrays that pass between layers."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Targets: TypeAlias = NDArray[Any]
"""Numbers for regression; class codes from 0 for classification."""
OutputColumn: TypeAlias = tuple[str, Sequence[Any] | NDArray[Any]]
"""A heading and its cells. `None` and NaN are empty cells."""

CACHE_CELLS = 100_000
"""About as many numbers as stay in the processor's cache from one pass over them to the next."""


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A view that plugins can share but not change."""
    view = array.view()
    view.flags.writeable = False
    return view


def ordinary_unit(size: Floats | float) -> Floats:
    """A power of two to divide by, so that cubing a number of this size cannot overflow or vanish.

    It is 1 for sizes from about 1e-38 to 1e38.
    """
    return np.asarray(np.ldexp(1.0, np.fix(np.frexp(size)[1] / 128).astype(int).clip(-7, 7) * 128))


def chunks(count: int, cells_each: int, budget: int = 4_000_000) -> list[slice]:
    """Slices of range(count) that each hold about `budget` cells, and at least one item."""
    step = max(1, budget // max(1, cells_each))
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]
