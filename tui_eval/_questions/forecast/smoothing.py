"""Splitting the recent past of a series into a level, a trend and a season.

A window holds one series up to one origin, newest value first, with NaN for a gap.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval._core.support.arrays import Bools, Floats, Ints

_FEWEST_VALUES, _MOST_VALUES = 32, 512
_LEAST_T_SQUARED = 2.0


def seasons_in_a_window(season: int) -> int:
    return int(np.clip(_MOST_VALUES // season, 4, max(8, -(-_FEWEST_VALUES // season))))


def mean(values: Floats, weights: Floats | float = 1.0, axis: int = -1) -> Floats:
    """Over what is not NaN. It is NaN where all is."""
    is_known = ~np.isnan(values)
    total = (np.where(is_known, values, 0.0) * weights).sum(axis)
    return np.asarray(total / (is_known * weights).sum(axis))


def median(values: Floats, axis: int = -1) -> Floats:
    """As `np.nanmedian`, which is many times slower on short rows."""
    values = np.sort(np.moveaxis(values, axis, -1))
    count = np.count_nonzero(~np.isnan(values), axis=-1, keepdims=True)
    middles = np.concatenate([np.maximum(count - 1, 0) // 2, count // 2], axis=-1)
    return np.asarray(np.take_along_axis(values, middles, -1).mean(axis=-1))


def smoothed(windows: Floats, keep: float) -> Floats:
    """The mean in which each value weighs `keep` times the next newer one; 0 with no value."""
    return np.nan_to_num(mean(windows, np.power(keep, np.arange(windows.shape[-1]))))


@dataclass(frozen=True, eq=False)
class Decomposition:
    """A profile has a value for each phase: the number of ticks before the origin, less seasons."""

    by_season: Floats
    """Windows × seasons × phases."""
    slopes: Floats
    """The change for each tick from one season's mean to the next, newest first."""
    profiles: dict[str, Floats]
    """Several estimates of the seasonal profile."""
    profile: Floats
    """The one that is taken out of the values."""
    adjusted: Floats
    """The windows less their season."""

    @classmethod
    def of(cls, windows: Floats, season: int, zero: Floats) -> Decomposition:
        """`zero` is where 0 lies among each window's values, or NaN if they reach it.

        The season of a positive series is taken to grow with its level.
        """
        by_season = windows.reshape(len(windows), -1, season)
        is_covered = 2 * np.count_nonzero(~np.isnan(by_season), axis=2) > season
        # Part of a first season shows no cycle.
        is_covered[:, 0] &= ~np.isnan(windows[:, season - 1 :]).all(axis=1)
        means = np.where(is_covered, mean(by_season), np.nan)
        slopes = (means[:, :-1] - means[:, 1:]) / season
        if season == 1:
            return cls(by_season, slopes, {}, np.zeros((len(windows), 1)), windows)
        around = np.stack([np.c_[slopes[:, :1], slopes], np.c_[slopes, slopes[:, -1:]]])
        tilt = np.nan_to_num(mean(around, axis=0))[..., np.newaxis]
        trend = means[..., np.newaxis] - tilt * (np.arange(season) - (season - 1) / 2)
        zero = zero[:, np.newaxis, np.newaxis]
        growth = np.nan_to_num(np.clip(zero / (zero - trend), 0.5, 2), nan=1.0)
        swings = (by_season - trend).swapaxes(1, 2)
        grown = swings * growth.swapaxes(1, 2)
        profiles = {
            "recent": smoothed(grown, 0.5),
            "mean": smoothed(grown, 0.85),
            "median": np.nan_to_num(median(grown)),
            "additive": smoothed(swings, 0.85),
        }
        profile = (profiles["mean"] + profiles["median"]) / 2
        adjusted = by_season - profile[:, np.newaxis] / growth
        return cls(by_season, slopes, profiles, profile, adjusted.reshape(windows.shape))

    def at(self, profile: Floats, windows: Ints, steps: Ints) -> Floats:
        """A profile's value so many steps after the origins of these windows."""
        return np.asarray(profile[windows, -steps % profile.shape[1]])


def local_effects(windows: Floats, known: Floats, season: int) -> Floats:
    """Windows × columns: the effect of each known column on its series, within the window.

    Changes over a season are regressed on those of the columns, so that neither the level nor
    the season passes for an effect. An effect shrinks to 0 as its t statistic falls to √2.
    """
    y = windows[:, :-season] - windows[:, season:]
    x = known[:, :-season] - known[:, season:]
    is_used: Bools = ~np.isnan(y) & ~np.isnan(x).any(axis=2)
    count = is_used.sum(axis=1, keepdims=True)
    y, x = np.where(is_used, y, np.nan), np.where(is_used[..., np.newaxis], x, np.nan)
    y = np.nan_to_num(y - mean(y)[:, np.newaxis])
    x = np.nan_to_num(x - mean(x, axis=1)[:, np.newaxis])
    sizes = np.sqrt(np.square(x).sum(axis=1))
    sizes[sizes <= 1e-9 * np.nan_to_num(mean(np.abs(known), axis=1))] = np.inf
    x /= sizes[:, np.newaxis]
    # The slight penalty settles columns that sum to 1, as a category's do.
    inverse = np.linalg.inv(x.mT @ x + 1e-3 * np.eye(x.shape[2]))
    effects = (inverse @ (x.mT @ y[..., np.newaxis]))[..., 0]
    misses = y - (x @ effects[..., np.newaxis])[..., 0]
    freedom = count - 1 - 2 * np.isfinite(sizes).sum(axis=1, keepdims=True)
    noise = np.square(misses).sum(axis=1, keepdims=True) / freedom
    variances = noise * np.einsum("wij,wjk,wki->wi", inverse, x.mT @ x, inverse, optimize=True)
    kept = np.nan_to_num(np.clip(1 - _LEAST_T_SQUARED * variances / effects**2, 0, 1))
    return np.where(freedom > 0, effects * kept / sizes, 0.0)
