"""The bootstrap of a statistic: its bias, its standard error and three intervals.

The formulas are those of Efron and Tibshirani (1993), chapters 6, 10, 13 and 14.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tui_eval._core.kinds.statistic import Statistic
from tui_eval._core.scores.bounds import check_confidence
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.splitting.splits import Split
from tui_eval._core.support import limits
from tui_eval._core.support.arrays import CACHE_CELLS, Floats, Ints, chunks, ordinary_unit
from tui_eval._core.support.errors import InputError, RunFailed, describe
from tui_eval._core.support.seeds import derive_rng

DEFAULT_SAMPLES = 2000
_EXACT_JACKKNIFE_ROWS = 2000
_JACKKNIFE_GROUPS = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class StatisticResult:
    rows: int
    value: float
    bias: float
    standard_error: float
    intervals: Mapping[str, Estimate]
    """By name: "percentile", "basic" and "bca". A note says why one has no ends."""
    replicates: Floats
    """The statistic on each sample where it is defined."""


def bootstrap_statistic(
    values: Floats,
    statistic: Statistic,
    *,
    samples: int = DEFAULT_SAMPLES,
    seed: int = 0,
    confidence: float = 0.95,
    splits: Sequence[Split] | None = None,
) -> StatisticResult:
    """Bootstraps a statistic of `values`, which is (rows, columns) and has no gaps.

    Where `splits` are given, their training parts are the samples.
    """
    check_confidence(confidence)
    _check_input(values, statistic, samples if splits is None else len(splits))
    rows = len(values)
    value = float(_compute(statistic, values, np.arange(rows)))
    if not np.isfinite(value):
        raise InputError("The statistic is undefined on these rows. Is a column constant?")

    if splits is None:
        replicates = _on_drawn_samples(statistic, values, samples, seed)
    else:
        parts = (np.repeat(np.arange(rows), split.counts(rows)) for split in splits)
        replicates = np.array([_compute(statistic, values, part) for part in parts])
    replicates = replicates[np.isfinite(replicates)]
    if len(replicates) < 2:
        raise InputError("The statistic is defined on fewer than two samples. Draw more of them.")

    tails = np.array([1 - confidence, 1 + confidence]) / 2
    low, high = np.quantile(replicates, tails).tolist()
    acceleration = _acceleration(_jackknife(statistic, values, seed))
    unit = ordinary_unit(np.ptp(replicates))
    return StatisticResult(
        rows=rows,
        value=value,
        bias=float(replicates.mean() - value),
        standard_error=float(np.std(replicates / unit, ddof=1) * unit),
        intervals={
            "percentile": Estimate(value, low, high),
            "basic": Estimate(value, 2 * value - high, 2 * value - low),
            "bca": _bca(value, replicates, acceleration, confidence),
        },
        replicates=replicates,
    )


def _check_input(values: Floats, statistic: Statistic, samples: int) -> None:
    rows, columns = values.shape
    if columns != statistic.columns:
        needed = "one column" if statistic.columns == 1 else f"{statistic.columns} columns"
        raise InputError(f"This statistic takes {needed}, not {columns}. Name each with --column.")
    if rows < 2:
        raise InputError(f"The bootstrap needs at least 2 rows with values, not {rows}.")
    if not np.isfinite(values).all():
        raise InputError("The bootstrap needs finite numbers. Remove the rows that have none.")
    if not 2 <= samples <= limits.SPLITS:
        raise InputError(
            f"The bootstrap takes from 2 to {limits.SPLITS:,} samples, not {samples:,}."
        )


def _compute(statistic: Statistic, values: Floats, samples: Ints) -> Floats:
    """The statistic on each sample of row indices, (..., rows)."""
    try:
        with np.errstate(all="ignore"):
            computed = statistic.compute(values.take(samples, axis=0))
        return np.asarray(computed, dtype=np.float64).reshape(samples.shape[:-1])
    except Exception as error:
        raise RunFailed(f"The statistic failed: {describe(error)}") from error


def _on_drawn_samples(statistic: Statistic, values: Floats, samples: int, seed: int) -> Floats:
    rng, rows = derive_rng("statistic", seed), len(values)
    replicates = np.empty(samples)
    for part in chunks(samples, values.size, CACHE_CELLS):
        drawn = rng.integers(rows, size=(part.stop - part.start, rows))
        replicates[part] = _compute(statistic, values, drawn)
    return replicates


def _jackknife(statistic: Statistic, values: Floats, seed: int) -> Floats:
    """The statistic without each row or, as that is quadratic, without each of some random groups.

    A group's influence is the sum of its rows', which leaves the acceleration about the same.
    """
    rows = len(values)
    if rows < 3:
        return np.empty(0)
    groups = rows if rows <= _EXACT_JACKKNIFE_ROWS else _JACKKNIFE_GROUPS
    group_of = derive_rng("jackknife", seed).permutation(rows) % groups
    kept = (np.flatnonzero(group_of != group) for group in range(groups))
    return np.array([_compute(statistic, values, part) for part in kept])


def _acceleration(jackknife: Floats) -> float:
    """Σu³/6(Σu²)^1.5, where u is the mean of the jackknife values less each of them."""
    defined = jackknife[np.isfinite(jackknife)]
    if not len(defined) or defined.min() == defined.max():
        return 0.0
    influence = (defined.mean() - defined) / np.ptp(defined)
    return float(np.sum(influence**3) / (6 * np.sum(influence**2) ** 1.5))


def _bca(value: float, replicates: Floats, acceleration: float, confidence: float) -> Estimate:
    """The percentiles Φ(z₀ + (z₀ + z)/(1 − a(z₀ + z))), for each tail's normal quantile z."""
    normal = NormalDist()
    # Ties count half, or a median's many equal replicates would look like bias.
    share_below = float(np.mean(replicates < value) + np.mean(replicates <= value)) / 2
    if not 0 < share_below < 1:
        return Estimate(value, note="every replicate lies on one side of the value")
    z0 = normal.inv_cdf(share_below)
    shifted = z0 + normal.inv_cdf((1 - confidence) / 2) * np.array([1, -1])
    if np.any(acceleration * shifted >= 1):
        return Estimate(value, note="the statistic is too skewed for this confidence")
    levels = [normal.cdf(z) for z in z0 + shifted / (1 - acceleration * shifted)]
    low, high = np.quantile(replicates, levels).tolist()
    return Estimate(value, low, high)
