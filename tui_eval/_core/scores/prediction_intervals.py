"""Conformal prediction intervals, from a model's held-out residuals.

Each absolute residual is divided by a spread: the mean absolute residual in its tenth of the
predictions, interpolated. A quantile of those ratios, times a new row's spread, is its margin.
Source: Lei et al. (2018), Distribution-free predictive inference for regression.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.scores.weights import effective_size, weighted_quantiles
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.saved_names import saved_as

_BINS = 10
_ROWS_IN_A_BIN = 30
"""With fewer rows, a bin's spread overfits its own residuals, and the intervals cover too little.
"""
_LEAST_SPREAD = 0.01
"""The least spread, as a share of the mean, so that a bin with no errors gives no huge ratios."""
_MOST_RATIOS = 10_000


@saved_as("prediction-intervals")
@dataclass(frozen=True, eq=False, kw_only=True)
class PredictionIntervals:
    centres: Floats
    """The mean prediction of each bin, ascending."""
    spreads: Floats
    ratios: Floats
    """Each residual over its spread, ascending. With very many rows, an evenly spaced sample."""
    rows: int

    @classmethod
    def of(cls, held_out: Predictions) -> PredictionIntervals:
        predicted, sizes = held_out.values, np.abs(held_out.truth - held_out.values)
        weights = held_out.weighted(np.ones(len(sizes)))
        effective = max(round(effective_size(weights)), 1)
        count = min(max(effective // _ROWS_IN_A_BIN, 1), _BINS)
        edges = weighted_quantiles(predicted, np.arange(1, count) / count, held_out.weights)
        bins = edges.searchsorted(predicted)
        rows = np.bincount(bins, weights)
        centres, spreads = (
            np.bincount(bins, v * weights)[rows > 0] / rows[rows > 0] for v in (predicted, sizes)
        )
        spreads = np.maximum(spreads, _LEAST_SPREAD * np.average(sizes, weights=weights) or 1.0)
        ratios = sizes / np.interp(predicted, centres, spreads)
        if held_out.weights is not None:
            # As many equal rows as the weights are worth, at the same quantiles.
            ratios = weighted_quantiles(ratios, (np.arange(effective) + 0.5) / effective, weights)
        ratios.sort()
        step = math.ceil(len(ratios) / _MOST_RATIOS)
        return cls(
            centres=centres, spreads=spreads, ratios=ratios[::-step][::-1].copy(), rows=len(sizes)
        )

    def around(self, predicted: Floats, coverage: float) -> tuple[Floats, Floats]:
        """The low and the high ends. Raises `InputError` for a coverage that it cannot give."""
        if not 0 < coverage < 1:
            raise InputError("The coverage must be between 0 and 1, such as 0.9.", "coverage")
        count = len(self.ratios)
        rank = max(math.ceil((count + 1) * coverage - 1e-9), 1)
        if rank > count:
            most = math.floor(1e4 * count / (count + 1)) / 1e4
            raise InputError(
                f"The {count:,} held-out errors that the model keeps allow a coverage of at most "
                f"{most:g}. Ask for less.",
                "coverage",
            )
        margin = self.ratios[rank - 1] * np.interp(predicted, self.centres, self.spreads)
        return predicted - margin, predicted + margin
