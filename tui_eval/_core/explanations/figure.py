"""What a plot shows, as plain values. `None`, NaN and infinities are gaps."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeAlias

Numbers: TypeAlias = Collection[float | None]


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    """For the legend, which leaves out a series with none."""
    x: Numbers
    y: Numbers
    low: Numbers = ()
    """With `high`, an interval at each point: whiskers where there is room, or else a band."""
    high: Numbers = ()
    joined: bool = True


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    limits: tuple[float | None, float | None] = (None, None)
    """An end left as `None` follows the data. What lies beyond an end is not drawn."""
    names: tuple[str, ...] = ()
    """Of the categories at 0, 1, 2 and so on."""
    dates: bool = False
    """Its values count days since 1970."""


@dataclass(frozen=True)
class Mark:
    """One point, drawn over everything else."""

    x: float | None
    y: float | None
    name: str = ""
    glyph: str = "★"


@dataclass(frozen=True, eq=False, kw_only=True)
class Figure:
    series: tuple[Series, ...]
    x: Axis = Axis()
    y: Axis = Axis()
    marks: tuple[Mark, ...] = ()
    guide: Series | None = None
    """A faint line to read the others against, such as zero."""
