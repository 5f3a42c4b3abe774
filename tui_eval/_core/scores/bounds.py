"""What a number of rows guarantees, whatever the data. Imports nothing heavy."""

import math

from tui_eval._core.support.errors import InputError


def hoeffding_margin(rows: float, confidence: float = 0.95) -> float:
    """The ε at which 2·exp(−2Nε²) is 1 − confidence, for a loss of range 1."""
    _check_count(rows, "number of rows")
    return math.sqrt(math.log(2 / _risk(confidence)) / (2 * rows))


def rows_needed(margin: float, confidence: float = 0.95) -> int:
    """The fewest independent test rows whose Hoeffding margin is at most this one."""
    if not 1e-9 <= margin < 1:
        raise InputError(
            f"The margin must be at least 1e-9 and below 1, not {margin:g}. "
            "For ±1.5 points, give 0.015."
        )
    return math.ceil(math.log(2 / _risk(confidence)) / (2 * margin**2))


def vc_margin(rows: float, dimension: float, confidence: float = 0.95) -> float:
    """How far the true error can exceed the training error, for a VC dimension below `rows`."""
    _check_count(rows, "number of rows")
    _check_count(dimension, "VC dimension")
    if dimension >= rows:
        raise InputError(
            f"The VC dimension ({dimension:,.0f}) must be below the number of rows ({rows:,.0f}): "
            "a family that can fit any labelling of the rows has no bound."
        )
    growth = dimension * math.log(2 * math.e * rows / dimension)
    return math.sqrt(8 / rows * (growth + math.log(4 / _risk(confidence))))


def check_confidence(confidence: float) -> None:
    if not 0 < confidence < 1:
        raise InputError(
            f"The confidence must be between 0 and 1, such as 0.95, not {confidence:g}.",
            "confidence",
        )


def _risk(confidence: float) -> float:
    check_confidence(confidence)
    return 1 - confidence


def _check_count(count: float, noun: str) -> None:
    if not 1 <= count <= 1e18:
        raise InputError(f"The {noun} must be between 1 and 1e18, not {count}.")
