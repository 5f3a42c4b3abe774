"""Paired differences: one model's score minus another's on the same rows, with an interval."""

from __future__ import annotations

import numpy as np

from tui_eval._core.kinds.evaluator import CROSS_VALIDATION_INFLATION
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.scores.estimate import Estimate, finite
from tui_eval._core.support.arrays import Floats
from tui_eval._engine.scoring.held_out import HeldOut, Pooled

_ONE_DEVIATION_EACH_WAY = (0.1587, 0.8413)
_ROUNDING = 1e-10


def inflation_of_folds(metric: Metric) -> float:
    """How much wider than on test rows the interval must be, where both models are fitted.

    Two rows each help to predict the other, which can double the variance. A difference of AUCs
    comes close to that: `docs/coverage.md`.
    """
    return 2**0.5 if metric.has_pairs() else CROSS_VALIDATION_INFLATION


def paired_differences(
    others: HeldOut, winner: HeldOut, *, tail: float, inflation: float
) -> list[Estimate]:
    """Each of `others` minus `winner`. Each end of an interval leaves out the share `tail`."""
    from scipy.special import stdtrit

    metric, scores, own = winner.metric, others.scores(), winner.scores()
    if winner.has_losses:
        scores, own = metric.to_loss(scores), metric.to_loss(own)
    gaps = np.where(np.abs(scores - own) <= _ROUNDING * np.abs(own), 0.0, scores - own)
    errors, freedom = _standard_errors(others, winner)
    margins = -stdtrit(freedom, tail) * inflation * errors
    found = np.array([gaps, gaps - margins, gaps + margins])
    if winner.has_losses:
        found = metric.from_loss(own + found) - metric.from_loss(own)
    values, (lows, highs) = found[0], np.sort(found[1:], axis=0)
    return [
        Estimate(finite(value), finite(low), finite(high))
        for value, low, high in zip(values, lows, highs, strict=True)
    ]


def _standard_errors(others: HeldOut, winner: HeldOut) -> tuple[Floats, float]:
    """The standard errors of the differences, and their degrees of freedom."""
    if winner.has_losses:
        losses, rows = others.row_losses()
        summary = others.summarise(losses - winner.row_losses()[0], rows)
        return summary.standard_error, summary.units - 1
    if isinstance(others, Pooled) and isinstance(winner, Pooled) and winner.metric.has_pairs():
        errors = np.linalg.norm(others.influences() - winner.influences(), axis=-1)
        return errors, np.inf if winner.split_set.units is None else winner.unit_count() - 1
    # A deviation read from quantiles, as R² on few rows has wild outliers.
    resampled = others.resampled_scores() - winner.resampled_scores()
    errors = np.ptp(np.nanquantile(resampled, _ONE_DEVIATION_EACH_WAY, axis=-1), axis=0) / 2
    return errors, float(winner.split_set.bins.max())
