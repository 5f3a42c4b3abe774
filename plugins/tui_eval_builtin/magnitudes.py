"""Numbers so large or so small that their squares or cubes overflow or vanish."""

import numpy as np

from tui_eval.api import Bools, Floats

_LARGEST = 1e90


def is_extreme(size: Floats) -> Bools:
    return (size > _LARGEST) | ((size > 0) & (size < 1 / _LARGEST))


def has_extreme_column(x: Floats) -> bool:
    return bool(is_extreme(np.fmax(np.fmax.reduce(x), -np.fmin.reduce(x))).any())


def in_ordinary_units(size: Floats) -> Floats:
    """Each extreme size over the nearest power of 10¹⁰, and any other as it is."""
    exponents = 10 * np.round(np.log10(np.where(is_extreme(size), size, 1)) / 10)
    return np.asarray(size / 10.0 ** exponents.clip(-300, 300))
