"""Paired differences: one model's score minus another's on the same rows, with an interval."""

from __future__ import annotations

import numpy as np

from tui_eval._core.kinds.evaluator import CROSS_VALIDATION_INFLATION
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.scores.estimate import Estimate, finite
from tui_eval._core.scores.losses import LossSummary
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._engine.scoring.held_out import HeldOut, Pooled

_ONE_AND_TWO_DEVIATIONS = ((0.1587, 0.8413), (0.0228, 0.9772))
_LOPSIDED = 2
_FEWEST_DEVIATIONS_TO_CAP = 3
"""A lower cap would cut ordinary differences, and among few units all but the least."""
_LEFT_OF_THE_DEVIATION = 2 / 3
"""A cap that leaves more than this gains little, and the plain t interval stands."""
_MOST_CAPS, _CLOSE_ENOUGH = 200, 1e-6
_ROUNDING = 1e-10


def inflation_of_folds(metric: Metric) -> float:
    """How much wider than on test rows the interval must be, where both models are fitted.

    Two rows each help to predict the other, which can double the variance. A difference of AUCs
    comes close to that: `docs/reference/coverage.md`.
    """
    return 2**0.5 if metric.has_pairs() else CROSS_VALIDATION_INFLATION


def paired_differences(
    others: HeldOut,
    winner: HeldOut,
    *,
    tail: float,
    inflation: float,
    shown: tuple[Floats, Floats] | None = None,
) -> list[Estimate]:
    """Each of `others` minus `winner`. Each end of an interval leaves out the share `tail`.

    `shown` holds an evaluator's scores of the others and of the winner, which need not be those of
    the held-out predictions pooled. The difference is then their gap, and its interval reaches as
    far beyond that gap as beyond the pooled one.
    """
    metric, pooled, pooled_own = winner.metric, others.scores(), winner.scores()
    scores, own = shown or (pooled, pooled_own)
    to_loss = metric.to_loss if winner.has_losses else np.asarray
    from_loss = metric.from_loss if winner.has_losses else np.asarray
    pooled_gaps = _gaps(to_loss(pooled), to_loss(pooled_own))
    centres, margins = _centres_and_margins(others, winner, pooled_gaps, tail, inflation)
    gaps = _gaps(to_loss(scores), to_loss(own))
    ends = [np.minimum(centres[0], gaps) - margins[0], np.maximum(centres[1], gaps) + margins[1]]
    lows, highs = np.sort(from_loss(to_loss(own) + ends) - from_loss(to_loss(own)), axis=0)
    return [
        Estimate(finite(value), finite(low), finite(high))
        for value, low, high in zip(_gaps(scores, own), lows, highs, strict=True)
    ]


def _gaps(scores: Floats, own: Floats) -> Floats:
    return np.where(np.abs(scores - own) <= _ROUNDING * np.abs(own), 0.0, scores - own)


def _centres_and_margins(
    others: HeldOut, winner: HeldOut, gaps: Floats, tail: float, inflation: float
) -> tuple[Floats, Floats]:
    """(2, candidates) each, for the low end and the high: where it starts, and how far it goes."""
    from scipy.special import stdtrit

    def quantile(freedom: float) -> float:
        return float(-stdtrit(freedom, tail) * inflation)

    metric, split_set = winner.metric, winner.split_set
    centres = np.array([gaps, gaps])
    classes = split_set.population.classes
    is_unbounded = np.isinf(metric.limits(classes)).any() and not (
        classes and metric.needs == "labels"
    )
    if winner.has_losses:
        losses, rows = others.row_losses()
        own = winner.row_losses()[0]
        differences = losses - own
        summary = others.summarise(differences, rows)
        multiple = quantile(summary.units - 1)
        margins = np.tile(multiple * summary.standard_error, (2, 1))
        if (
            is_unbounded
            and len(rows)
            and multiple > 0
            and _has_huge(differences, summary, multiple)
        ):
            ordinary = np.minimum(np.abs(losses).mean(axis=-1), np.abs(own).mean())
            for end, sign in enumerate((1, -1)):
                capped, means, errors = _capped(
                    sign * differences, rows, others, multiple, ordinary
                )
                centres[end, capped], margins[end, capped] = sign * means, multiple * errors
        return centres, margins
    if isinstance(others, Pooled) and isinstance(winner, Pooled) and metric.has_pairs():
        errors = np.linalg.norm(others.influences() - winner.influences(), axis=-1)
        freedom = np.inf if split_set.units is None else winner.unit_count() - 1
        return centres, np.tile(quantile(freedom) * errors, (2, 1))
    # A deviation read from quantiles, as R² on few rows has wild outliers.
    resampled = others.resampled_scores() - winner.resampled_scores()
    inner, outer = np.nanquantile(resampled, _ONE_AND_TWO_DEVIATIONS, axis=-1)
    errors, multiple = (inner[1] - inner[0]) / 2, quantile(split_set.bins.max())
    # One huge loss spreads the resamples on its own side alone. The other side's tail shows what
    # the deviation is without it.
    in_tail = np.abs(outer - inner)
    is_lopsided = is_unbounded & (_LOPSIDED * in_tail < errors) & (multiple > 1)
    return (
        np.where(is_lopsided, inner, centres),
        np.where(is_lopsided, (multiple - 1) * in_tail, multiple * errors),
    )


def _reach(summary: LossSummary, multiple: float) -> Floats:
    """How far from the mean difference a cap lies."""
    deviations: float = max(summary.units**0.5 / multiple, _FEWEST_DEVIATIONS_TO_CAP)
    return deviations * summary.deviation


def _has_huge(differences: Floats, summary: LossSummary, multiple: float) -> bool:
    """On many rows there is seldom anything to cap, and this tells so without a copy."""
    above, below = differences.max(axis=-1) - summary.mean, summary.mean - differences.min(axis=-1)
    return bool((np.maximum(above, below) > _reach(summary, multiple)).any())


def _capped(
    differences: Floats, rows: Ints, held_out: HeldOut, multiple: float, ordinary: Floats
) -> tuple[Ints, Floats, Floats]:
    """The candidates with huge differences, and their mean and standard error once those are cut.

    A huge loss adds more to the margin than to the mean, and so lowers the low end. But a cap can
    only lower the true mean, so a low end for capped differences holds for the real ones too. That
    end is highest where the cap is √units/multiple deviations above the capped mean. It is never
    below the `ordinary` loss, or a few differences among many of 0 would be cut to nothing.
    """
    if (units := held_out.split_set.units) is not None:
        # A unit is capped as a whole.
        codes, weights = np.unique(units[rows], return_inverse=True)[1], held_out.weights_of(rows)
        sizes, terms = (
            np.bincount(codes, weights),
            differences * (1 if weights is None else weights),
        )
        differences = np.array([(np.bincount(codes, own) / sizes)[codes] for own in terms])

    def cap_of(summary: LossSummary) -> Floats:
        return summary.mean + _reach(summary, multiple)

    whole = held_out.summarise(differences, rows)
    caps = np.maximum(cap_of(whole), ordinary)
    capped = np.flatnonzero(differences.max(axis=-1) > caps)
    differences, caps = differences[capped], caps[capped]
    for _ in range(_MOST_CAPS):
        summary = held_out.summarise(np.minimum(differences, caps[:, np.newaxis]), rows)
        caps, before = cap_of(summary).clip(ordinary[capped], caps), caps
        if (before - caps <= _CLOSE_ENOUGH * summary.deviation).all():
            break
    were_huge = summary.deviation < _LEFT_OF_THE_DEVIATION * whole.deviation[capped]
    return capped[were_huge], summary.mean[were_huge], summary.standard_error[were_huge]
