"""Columns so large or so small that their squares overflow or vanish."""

import numpy as np

from tui_eval.api import Bools, Floats

_MOST_DECADES = 20


def extreme_units(x: Floats) -> Floats:
    """For each column beyond 10^±20, the power of two of its largest value. For the others, 1."""
    largest = np.fmax(np.fmax.reduce(x, axis=0), -np.fmin.reduce(x, axis=0))
    return np.where(is_extreme(largest), np.ldexp(0.5, np.frexp(largest)[1]), 1.0)


def is_extreme(size: Floats) -> Bools:
    return (size > 10.0**_MOST_DECADES) | ((size > 0) & (size < 10.0**-_MOST_DECADES))
