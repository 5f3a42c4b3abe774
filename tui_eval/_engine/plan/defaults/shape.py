"""The shape of a table: all that the default run's choices may depend on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.support.arrays import Floats

_LEAST_SKEWNESS = 0.5
_NUMBERS_OF_A_TEXT = 11
_MANY_ZEROS, _SMALL_COUNT = 0.2, 10


@dataclass(frozen=True, kw_only=True)
class TableShape:
    rows: int
    numbers: int
    """How many features are numbers or dates, with those that free text becomes."""
    levels: tuple[int, ...] = ()
    """The number of levels of each category."""
    has_codes: bool = False
    """Some category has too many levels for 0/1 columns."""
    texts: int = 0
    """How many features are free text."""
    has_gaps: bool = False
    has_dates: bool = False
    follows_time: bool = False
    """The splits keep the order of time, and the time is a feature."""
    has_seasons: bool = False
    """That time is a date, or may be one in decimal years."""
    classes: int = 0
    is_skewed: bool = False
    """The target is positive with a long right tail, which its logarithm shortens."""
    is_count: bool = False
    """The target is a count, or an amount that is often 0."""

    @classmethod
    def of(cls, dataset: Dataset, *, in_time_order: bool = False) -> TableShape:
        features, is_time = dataset.features, dataset.columns.is_time & in_time_order
        has_fractions = (dataset.x[:, is_time] % 1 > 0).any()
        return cls(
            rows=len(dataset),
            numbers=sum(_NUMBERS_OF_A_TEXT if f.words else f.levels is None for f in features),
            levels=tuple(len(each.levels) for each in features if each.levels),
            texts=sum(feature.words > 0 for feature in features),
            has_codes=any(feature.coded for feature in features),
            has_gaps=bool(len(dataset.gappy_columns)),
            has_dates=bool(dataset.columns.is_date.any()),
            follows_time=bool(is_time.any()),
            has_seasons=bool(dataset.columns.is_date[is_time].any() or has_fractions),
            classes=len(dataset.classes),
            is_skewed=not dataset.classes and _is_skewed(dataset.y_to_fit),
            is_count=dataset.framing.is_count or (not dataset.classes and _is_count(dataset.y)),
        )

    @property
    def features(self) -> int:
        return self.numbers + len(self.levels)

    @property
    def outputs(self) -> int:
        """How many functions a model fits: one, or one for each of more than two classes."""
        return self.classes if self.classes > 2 else 1


def _is_count(y: Floats) -> bool:
    """Many zeros, or whole numbers that start low and have a long right tail, unlike a rating."""
    if not 0 <= y.min() <= _SMALL_COUNT or y.min() == y.max():
        return False
    if np.mean(y == 0) >= _MANY_ZEROS:
        return True
    return not (y % 1).any() and _skewness(y / y.max()) > _LEAST_SKEWNESS


def _is_skewed(y: Floats) -> bool:
    if y.min() <= 0 or y.min() == y.max():
        return False
    return _skewness(y / y.max()) > max(_LEAST_SKEWNESS, abs(_skewness(np.log(y / y.max()))))


def _skewness(values: Floats) -> float:
    return float(np.mean(((values - values.mean()) / values.std()) ** 3))
