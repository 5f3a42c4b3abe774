"""How much worse a regression's score may be, given that the largest errors may not have been seen.

Under heavy tails, a good part of the true mean loss comes from errors too rare for most samples to
hold one. Such a sample looks calm, and its interval lies too low. So, as for a classifier's unseen
mistakes, suppose that a few more rows had a large loss.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tui_eval._core.kinds.interval import Bounds
from tui_eval._core.support.arrays import Floats
from tui_eval._engine.scoring.held_out import HeldOut, Pooled

_LIGHT_TAIL, _HEAVY_TAIL = 0.45, 0.65
"""Hill's index is about 0.35 for the squares of 300 Gaussian errors, and 0.8 for Student's t on 3.

The allowance grows from nothing to all of it between these two, which come from simulation.
"""
_HEAVIEST_TAIL = 0.8


def with_unseen_losses(held_out: HeldOut, bounds: Bounds, reach: float) -> Bounds:
    """Moves the worse end as far as `reach` more rows with a large loss would move the score."""
    metric, ends = held_out.metric, np.sort(bounds, axis=0)
    worse = 0 if metric.higher_is_better else 1
    if held_out.has_losses:
        extra = reach * large_loss_per_row(held_out.loss_terms())
        moved = metric.from_loss(metric.to_loss(ends[worse]) + extra)
        ends[worse] = np.where(extra > 0, moved, ends[worse])
    elif isinstance(held_out, Pooled):
        ends[worse] += _change_from_larger_errors(held_out, reach)
    return ends.min(axis=0), ends.max(axis=0)


def large_loss_per_row(losses: Floats) -> Floats:
    """For (candidates, N) losses: the largest to expect in N rows, over N. 0 for a light tail.

    Hill's (1975) index ξ is the mean of ln(loss/u) over the k = √N losses above the next largest,
    u. A Pareto tail then puts the largest of N at u·k^ξ (Weissman 1978).
    """
    rows = losses.shape[-1]
    if rows < 2:
        return np.zeros(len(losses))
    count = round(rows**0.5)
    tail = np.partition(losses, -count - 1, axis=-1)[:, -count - 1 :]
    threshold, largest = tail[:, 0], tail[:, 1:]
    with np.errstate(invalid="ignore", divide="ignore"):
        index = (np.log(largest) - np.log(threshold)[:, np.newaxis]).mean(axis=-1)
    heaviness = np.interp(index, (_LIGHT_TAIL, _HEAVY_TAIL), (0, 1))
    expected = np.minimum(threshold * count ** np.minimum(index, _HEAVIEST_TAIL), largest.max(-1))
    return np.where(threshold > 0, heaviness * expected / rows, 0.0)


def _change_from_larger_errors(held_out: Pooled, reach: float) -> Floats:
    """For a metric such as R²: its change if errors grew by the allowance for their squares."""
    truth = held_out.predictions.truth
    errors = held_out.predictions.values - truth
    roots = np.sqrt(held_out.predictions.weighted(np.ones(len(truth))))
    first = (errors * roots)[:, held_out.split_set.repeats[0]]
    with np.errstate(invalid="ignore", divide="ignore"):
        squares = np.square(first / np.abs(first).max(axis=-1, keepdims=True))
        growth = np.sqrt(1 + reach * large_loss_per_row(squares) / squares.mean(axis=-1))
    grown = replace(held_out.predictions, values=truth + errors * growth[:, np.newaxis])
    change = replace(held_out, predictions=grown).scores() - held_out.scores()
    return np.where(growth > 1, change, 0.0)
