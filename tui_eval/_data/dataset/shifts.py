"""The columns of new rows that have moved away from the training data's summaries.

Each summary states some shares: of gaps, of each common level, of values below each quartile. A
column has moved where a share differs by more than chance, and by enough to matter.
docs/reference/after-the-run.md gives the test, and benchmarks/checking.py measures how often it
errs.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import NormalDist

import numpy as np

from tui_eval._core.data.dataset import Feature
from tui_eval._core.data.summaries import ColumnSummary
from tui_eval._core.support.arrays import Bools, Floats, Ints
from tui_eval._data.table import quoted

FEWEST_ROWS_TO_SHIFT = 10
_FALSE_ALARMS = 0.05
"""The chance of naming any column, where nothing has moved."""
_SMALL_EFFECT = 0.2
"""Cohen's h for shares, which is 10 points at one half; and his d for means."""
_LEAST_SHARE = 0.05
_MOST_ROWS = 50_000
_TESTS_OF_A_NUMBER = 7


@dataclass(frozen=True, kw_only=True)
class Clusters:
    """Rows of one subject or one stretch of time resemble each other, and so count for less."""

    codes: Ints | None = None
    """Each new row's, from 0. `None` where the new rows do not tell."""
    training_size: float | None = None
    """The rows in a typical training row's cluster. `None` takes it from the new rows."""


@dataclass(frozen=True)
class Shift:
    column: str
    what: str
    """Such as "gaps"."""
    before: float
    now: float
    is_share: bool = True


@dataclass(frozen=True, eq=False)
class _Share:
    what: str
    rows: Bools
    """Which of the new rows have it."""
    lowest: float
    """With `highest`, the training rows' share, as far as the summary tells."""
    highest: float
    of: int
    """The number of training rows that it is a share of."""
    counted: Bools | None = None
    """The new rows that it is a share of, if not all."""


def shifted_columns(
    x: Floats,
    features: Sequence[Feature],
    summaries: Mapping[str, ColumnSummary],
    training_rows: int,
    clusters: Clusters,
) -> list[Shift]:
    """`x` is laid out for the features. Those that have no summary are passed over."""
    if len(x) < FEWEST_ROWS_TO_SHIFT or not summaries:
        return []
    some = slice(None, None, math.ceil(len(x) / _MOST_ROWS))
    codes = None if clusters.codes is None else np.unique_inverse(clusters.codes[some])[1]
    tests = sum(
        len(each.levels) + 2 if each.levels else _TESTS_OF_A_NUMBER for each in summaries.values()
    )
    critical = -NormalDist().inv_cdf(_FALSE_ALARMS / tests / 2)
    judge = _Judge(critical, codes, clusters.training_size)
    starts, found = np.cumsum([0, *(feature.width for feature in features)]), []
    for feature, start in zip(features, starts, strict=False):
        if summary := summaries.get(feature.name):
            cells = x[some, start : start + feature.width]
            found.append(judge.shift(feature, cells, summary, training_rows))
    return [shift for shift in found if shift]


@dataclass(frozen=True, eq=False)
class _Judge:
    critical: float
    """The normal deviate beyond which a difference is no chance, by Bonferroni's correction."""
    codes: Ints | None
    training_size: float | None

    def shift(
        self, feature: Feature, cells: Floats, summary: ColumnSummary, rows: int
    ) -> Shift | None:
        """The column's largest change, if it has any."""
        if feature.words:
            shares = [_of_gaps(np.count_nonzero(cells, axis=1) == 0, summary, rows)]
        elif feature.levels is not None:
            shares = list(_of_levels(feature, cells, summary, rows))
        else:
            shares = list(_of_numbers(cells[:, 0], summary, rows))
        before, now = self._design_effects(shares)
        moved = (self._moved(share, before, now) for share in shares)
        largest = max(filter(None, moved), key=lambda each: abs(each[2] - each[1]), default=None)
        if largest is not None:
            return Shift(feature.name, *largest)
        if feature.levels is None and summary.kind != "date":
            return self._mean_moved(cells[:, 0], summary, (rows - summary.missing) / before, now)
        return None

    def _design_effects(self, shares: Sequence[_Share]) -> tuple[float, float]:
        """How many training rows, and how many new rows, are worth one independent row."""
        if self.codes is None:
            return self.training_size or 1, self.training_size or 1
        sizes = np.bincount(self.codes)
        size = float(sizes @ sizes / sizes.sum())
        alike = max(_correlations(shares, self.codes, sizes), default=1.0)
        return 1 + ((self.training_size or size) - 1) * alike, 1 + (size - 1) * alike

    def _moved(self, share: _Share, before: float, now: float) -> tuple[str, float, float] | None:
        rows = len(share.rows) if share.counted is None else np.count_nonzero(share.counted)
        if not rows or not share.of:
            return None
        new = np.count_nonzero(share.rows) / rows
        old = min(max(new, share.lowest), share.highest)
        effect = 2 * abs(math.asin(new**0.5) - math.asin(old**0.5))
        if effect < _SMALL_EFFECT or abs(new - old) < _LEAST_SHARE:
            return None
        is_clear = _deviance(old, share.of / before, new, rows / now) > self.critical**2
        return (share.what, old, new) if is_clear else None

    def _mean_moved(
        self, values: Floats, summary: ColumnSummary, rows: float, now: float
    ) -> Shift | None:
        """Quartiles miss a change in a column that mostly holds one value."""
        values = values[~np.isnan(values)]
        if summary.mean is None or not summary.sd or len(values) < FEWEST_ROWS_TO_SHIFT:
            return None
        # The larger deviation, as a skewed sample's own is small just when its mean is.
        with np.errstate(all="ignore"):
            mean, deviation = float(values.mean()), max(summary.sd, float(values.std(ddof=1)))
        least = max(_SMALL_EFFECT, self.critical * math.sqrt(1 / rows + now / len(values)))
        if abs(mean - summary.mean) > least * deviation:
            return Shift(summary.name, "mean", summary.mean, mean, is_share=False)
        return None


def _of_gaps(gaps: Bools, summary: ColumnSummary, rows: int) -> _Share:
    return _Share("gaps", gaps, summary.missing / rows, summary.missing / rows, rows)


def _of_numbers(values: Floats, summary: ColumnSummary, rows: int) -> Iterator[_Share]:
    if summary.median is None:
        return
    gaps, known = np.isnan(values), rows - summary.missing
    yield _of_gaps(gaps, summary, rows)
    if (ones := _share_of_ones(summary, known)) is not None:
        yield _Share("ones", values == 1, ones, ones, known, ~gaps)
    # Ties at a quartile leave only a bound on the share to each side of it.
    slack = 1 / known
    for cut, below in (
        (summary.minimum, 0),
        (summary.maximum, 1),
        (summary.median, 0.5),
        (summary.lower_quartile, 0.25),
        (summary.upper_quartile, 0.75),
    ):
        if cut is not None:
            at, room = _spelt(cut, summary), slack * (0 < below < 1)
            yield _Share(f"below {at}", values < cut, 0, min(below + room, 1), known, ~gaps)
            yield _Share(f"above {at}", values > cut, 0, min(1 - below + room, 1), known, ~gaps)


def _share_of_ones(summary: ColumnSummary, rows: int) -> float | None:
    """Of a column that holds only 0 and 1, which is when no variance could be larger."""
    if (summary.minimum, summary.maximum) != (0, 1) or not summary.mean or not summary.sd:
        return None
    largest = summary.mean * (1 - summary.mean) * rows / (rows - 1)
    return summary.mean if math.isclose(summary.sd**2, largest) else None


def _of_levels(
    feature: Feature, cells: Floats, summary: ColumnSummary, rows: int
) -> Iterator[_Share]:
    assert feature.levels is not None
    codes = cells[:, 0] if feature.coded else np.where(cells.any(axis=1), cells.argmax(axis=1), -1)
    places = {level: place for place, level in enumerate(feature.levels)}
    # A fresh row's level is new at most as often as a training row's was the first of its kind.
    unseen = min((summary.distinct or rows) / rows, 1)
    yield _Share("empty or new" if "" not in places else "new values", codes < 0, 0, unseen, rows)
    for level, count in (("", summary.missing), *summary.levels):
        if level in places:
            what = quoted(level) if level else "gaps"
            yield _Share(what, codes == places[level], count / rows, count / rows, rows)


def _correlations(shares: Sequence[_Share], codes: Ints, sizes: Ints) -> Iterator[float]:
    """For each share that varies, how alike the rows of one cluster are, from 0 to 1."""
    rows = len(codes)
    for share in shares if 1 < len(sizes) < rows else ():
        sums = np.bincount(codes, share.rows)
        if total := sums.sum() * (1 - sums.sum() / rows) / (rows - 1):
            within = (sums - sums**2 / sizes).sum() / (rows - len(sizes))
            yield max(1 - within / total, 0)


def _deviance(first: float, first_rows: float, second: float, second_rows: float) -> float:
    """The likelihood-ratio statistic for two equal shares."""
    both = (first * first_rows + second * second_rows) / (first_rows + second_rows)

    def divergence(share: float) -> float:
        pairs = ((share, both), (1 - share, 1 - both))
        return sum(own * math.log(own / pooled) for own, pooled in pairs if own > 0)

    return 2 * (first_rows * divergence(first) + second_rows * divergence(second))


def _spelt(value: float, summary: ColumnSummary) -> str:
    if summary.kind == "date":
        return str(date(1970, 1, 1) + timedelta(value))
    digits = max(4, len(f"{abs(value):.0f}"))
    return np.format_float_positional(value, digits, fractional=False, trim="-")
