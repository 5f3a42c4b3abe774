"""The regressions of the truth on a prediction that give calibration's slope and intercept."""

import numpy as np

from tui_eval.api import Bools, Estimate, Floats, Ints
from tui_eval_builtin.diagnostics.means import clustered_error, length, take, with_t_interval
from tui_eval_builtin.intervals.quantiles import normal_quantile

_MOST_STEPS = 60
_CONSTANT = Estimate(None, note="the predictions do not vary")
_ONE_CLASS = Estimate(None, note="the rows are all of one class")
_SEPARATED = Estimate(None, note="the predictions separate the classes")


def linear_slope(
    truth: Floats,
    predicted: Floats,
    folds: Ints,
    groups: Ints | None,
    confidence: float,
    weights: Floats | None = None,
) -> Estimate:
    """By least squares, with an intercept for each fold."""
    if not _varies_within(predicted, folds):
        return _CONSTANT
    sizes, counts = np.bincount(folds, weights), 1.0 if weights is None else weights
    centred = (v - (np.bincount(folds, v * counts) / sizes)[folds] for v in (predicted, truth))
    x, y = (v * np.sqrt(counts) for v in centred)
    size = length(x)
    x, y = x / size, y / size
    slope = float(x @ y)
    residuals = y - slope * x
    freedom: float = len(y) - int(np.count_nonzero(sizes)) - 1
    error = length(residuals) / np.sqrt(freedom)
    if groups is not None or weights is not None:
        error, freedom = clustered_error(x * residuals, groups, weights)
    return with_t_interval(slope, error, freedom, confidence)


def logistic_slope(
    events: Bools,
    log_odds: Floats,
    folds: Ints,
    groups: Ints | None,
    confidence: float,
    weights: Floats | None = None,
) -> Estimate:
    """By maximum likelihood, with an intercept for each fold."""
    shares = np.bincount(folds, events) / np.bincount(folds)
    # A fold of one class is fitted perfectly by its intercept, so it says nothing of the slope.
    is_mixed = (shares > 0) & (shares < 1)
    used = is_mixed[folds]
    if not used.any():
        return _ONE_CLASS
    events, x, folds = events[used], log_odds[used], (np.cumsum(is_mixed) - 1)[folds[used]]
    if not _varies_within(x, folds):
        return _CONSTANT
    if _separates(x, events, folds) or _separates(-x, events, folds):
        return _SEPARATED
    start = np.log(shares / (1 - shares))[is_mixed][folds]
    return _logistic(events, x, start, folds, take(groups, used), confidence, take(weights, used))


def logistic_intercept(
    events: Bools,
    log_odds: Floats,
    groups: Ints | None,
    confidence: float,
    weights: Floats | None = None,
) -> Estimate:
    """With the log odds as an offset."""
    if events.all() or not events.any():
        return _ONE_CLASS
    return _logistic(events, np.ones(len(events)), log_odds, None, groups, confidence, weights)


def _logistic(
    events: Bools,
    x: Floats,
    offset: Floats,
    folds: Ints | None,
    groups: Ints | None,
    confidence: float,
    weights: Floats | None,
) -> Estimate:
    """The coefficient of x, by Newton's method. Centring x in each fold frees their intercepts."""
    signs, counts = np.where(events, 1.0, -1.0), 1.0 if weights is None else weights
    value, predictor = 0.0, offset
    for _ in range(_MOST_STEPS):
        missed = 1 / (1 + np.exp(np.clip(signs * predictor, -30, 300)))
        residuals, curvature = counts * signs * missed, counts * missed * (1 - missed)
        centred, shift = x, np.zeros(1)
        if folds is not None:
            totals = np.bincount(folds, curvature)
            centred = x - (np.bincount(folds, curvature * x) / totals)[folds]
            shift = (np.bincount(folds, residuals) / totals)[folds]
        information = float(curvature @ np.square(centred))
        step = float(residuals @ centred) / information
        if abs(step) * information**0.5 < 1e-7 and (curvature * shift**2).sum() < 1e-14:
            break
        change = shift + step * centred
        share = _safe_share(signs * predictor, signs * change, counts)
        value, predictor = value + share * step, predictor + share * change
    else:
        return Estimate(None, note="its regression did not converge")
    if groups is not None or weights is not None:
        error, freedom = clustered_error(residuals * centred / information, groups, weights)
        return with_t_interval(value, error, freedom, confidence)
    margin = normal_quantile(confidence) / information**0.5
    return Estimate(value, value - margin, value + margin)


def _safe_share(margins: Floats, change: Floats, counts: Floats | float) -> float:
    """How much of a step to take for the loss to fall. A change of at most 1 always does that."""

    def loss(share: float) -> float:
        return float((counts * np.logaddexp(0, -margins - share * change)).sum())

    share, largest = 1.0, np.abs(change).max()
    before = loss(0.0) if largest > 1 else 0.0
    while share * largest > 1 and loss(share) > before:
        share /= 2
    return share


def _highest(values: Floats, folds: Ints, count: int) -> Floats:
    highest = np.full(count, -np.inf)
    np.maximum.at(highest, folds, values)
    return highest


def _varies_within(x: Floats, folds: Ints) -> bool:
    return bool((x < _highest(x, folds, folds.max() + 1)[folds]).any())


def _separates(x: Floats, events: Bools, folds: Ints) -> bool:
    """Whether, in every fold, no event lies below a row without one."""
    highest = _highest(x[~events], folds[~events], folds.max() + 1)
    return bool((x[events] >= highest[folds[events]]).all())
