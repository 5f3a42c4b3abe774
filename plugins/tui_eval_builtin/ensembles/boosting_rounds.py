"""The rounds of AdaBoost: SAMME for classes, R2 for numbers.

Both give each row a miss from 0 to 1, take its weighted mean e, and multiply the row's weight by
exp(α·miss), where α = ln((1 − e)/e) + ln(classes − 1), and numbers count as two classes. R2 is
usually written with β^(1 − miss), β = e/(1 − e), which is the same once weights are normalised.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_eval.api import Family, Floats, Model, Rows, member_fitter, saved_as
from tui_eval_builtin.ensembles.votes import ballots, misses

_ROUNDING = 1e-10
_LEAST_EMPHASIS = 1e-16


@saved_as("boosting-round")
@dataclass(frozen=True, eq=False)
class Round:
    member: Model
    error: float
    log_odds: float
    """α. Infinite for a perfect member, and 0 for one no better than chance."""


def boost(base: Family, rows: Rows, size: int) -> list[Round]:
    """Up to `size` rounds. A member no better than chance is kept only if it is the first."""
    fit, takes_weights = member_fitter(base, rows), base.traits().weights
    rng = np.random.default_rng(rows.seed)
    rivals = max(1, len(np.unique(rows.y)) - 1) if rows.classes else 1
    weights = rows.weights
    rounds: list[Round] = []
    while len(rounds) < size:
        shares = weights / weights.sum()
        sample = weights if takes_weights else _resample(shares, rng)
        member = fit(sample, int(rng.integers(2**31)))
        missed = _misses(member, rows)
        error = float(shares @ missed)
        if error == 0:
            return [*rounds, Round(member, error, math.inf)]
        if error >= rivals / (rivals + 1) - _ROUNDING:
            return rounds or [Round(member, error, 0.0)]
        log_odds = math.log((1 - error) / error * rivals)
        rounds.append(Round(member, error, log_odds))
        weights = _reweigh(weights, log_odds * missed, rows)
    return rounds


def row_weights_after(rounds: Sequence[Round], rows: Rows) -> Floats:
    """Each row's share of the weight that a next member would be given."""
    weights = rows.weights
    for each in rounds:
        if math.isfinite(each.log_odds):
            weights = _reweigh(weights, each.log_odds * _misses(each.member, rows), rows)
    return np.asarray(weights / weights.sum())


def _misses(member: Model, rows: Rows) -> Floats:
    said = ballots(member, rows.x)
    if rows.classes:
        return misses(said, rows)
    errors: Floats = np.abs(said - rows.y)
    # An exact fit still differs by its rounding, which must not be magnified into misses.
    rounding = _ROUNDING * np.ptp(rows.y) + 4 * np.spacing(np.abs(rows.y).max())
    return np.zeros(len(rows)) if errors.max() <= rounding else errors / errors.max()


def _reweigh(weights: Floats, exponents: Floats, rows: Rows) -> Floats:
    """The rows' next weights. Their total stays, so a base's penalty means the same each round."""
    weights = weights * np.exp(exponents)
    weights *= rows.weights.sum() / weights.sum()
    return np.maximum(weights, _LEAST_EMPHASIS * rows.weights)


def _resample(shares: Floats, rng: np.random.Generator) -> Floats:
    drawn = rng.choice(len(shares), size=len(shares), p=shares)
    return np.bincount(drawn, minlength=len(shares)).astype(np.float64)
