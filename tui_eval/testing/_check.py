"""What a conformance check is, and what it is run on."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import describe
from tui_eval._host.catalogue import Catalogue, Component

_T = TypeVar("_T")


class Fault(Exception):
    """What a check saw that breaks its promise."""


class Skip(Exception):
    """Why a check has nothing to look at."""


@dataclass(frozen=True, eq=False)
class Subject:
    """The component under test."""

    component: Component
    spec: str
    catalogue: Catalogue
    _known: dict[object, Any] = field(default_factory=dict)

    def once(self, work: Callable[[Subject], _T]) -> _T:
        """The outcome of work that several checks share."""
        if work not in self._known:
            self._known[work] = work(self)
        outcome: _T = self._known[work]
        return outcome


Exercise: TypeAlias = Callable[[Subject], dict[str, Floats]]
"""Uses a component as a study would, and returns its answers by where they came from."""
Look: TypeAlias = Callable[[Subject], str | None]
"""Raises `Fault` or `Skip`, or passes, with a remark if it has one."""


@dataclass(frozen=True)
class Requirement:
    name: str
    promise: str
    fix: str
    look: Look
    blocking: bool
    """A failure skips the later checks, which would only fail for the same cause."""


def check(
    name: str, promise: str, *, fix: str, blocking: bool = False
) -> Callable[[Look], Requirement]:
    return lambda look: Requirement(name, promise, fix, look, blocking)


@contextlib.contextmanager
def during(where: str) -> Iterator[None]:
    """Says where a fault was seen, or the component raised."""
    try:
        yield
    except Skip:
        raise
    except Fault as fault:
        raise Fault(f"{where}: {fault}") from fault.__cause__
    except Exception as error:
        raise Fault(f"{where}: {describe(error)}") from error


def agree(one: ArrayLike, other: ArrayLike, tolerance: float = 1e-9) -> bool:
    one, other = np.asarray(one, dtype=np.float64), np.asarray(other, dtype=np.float64)
    return one.shape == other.shape and np.allclose(
        one, other, rtol=tolerance, atol=tolerance, equal_nan=True
    )


def require_agreement(one: ArrayLike, other: ArrayLike, what: str, tolerance: float = 1e-9) -> None:
    if np.shape(one) != np.shape(other):
        raise Fault(f"{what} (shapes {np.shape(one)} and {np.shape(other)})")
    if not agree(one, other, tolerance):
        one, other = np.asarray(one, dtype=np.float64), np.asarray(other, dtype=np.float64)
        if (np.isnan(one) != np.isnan(other)).any():
            raise Fault(f"{what} (one is NaN where the other is not)")
        raise Fault(f"{what} (by up to {np.nanmax(np.abs(one - other)):.2g})")


def require_type(answer: object, expected: type, method: str) -> None:
    if not isinstance(answer, expected):
        found = (
            f"the class {answer.__name__}" if isinstance(answer, type) else type(answer).__name__
        )
        raise Fault(f"{method} returned {found}, not an instance of {expected.__name__}")


def require_shape(answer: ArrayLike, shape: tuple[int, ...], method: str) -> Floats:
    if np.shape(answer) != shape:
        raise Fault(f"{method} returned the shape {np.shape(answer)}, not {shape}")
    return np.asarray(answer, dtype=np.float64)
