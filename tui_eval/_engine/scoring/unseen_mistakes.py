"""How far a classifier's score may be off, given that rare mistakes may not have been seen.

Resampling cannot produce a mistake that was never made, and nor can a standard deviation. An
interval for a count can: a count of 0 is consistent with a true mean of up to z², where z is the
normal quantile. That upper limit is called the reach here.
"""

from __future__ import annotations

import numpy as np

from tui_eval._core.kinds.metric import Metric
from tui_eval._core.results.outcomes import one_row_of_each
from tui_eval._core.scores.losses import LossSummary, summarise_losses
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.study.options import columns_named
from tui_eval._core.support.arrays import Floats
from tui_eval._engine.scoring.held_out import HeldOut


def unseen_margins(held_out: HeldOut, scores: Floats, reach: float) -> Floats:
    """(2, candidates): how far below each score the truth may lie, and how far above."""
    if held_out.has_calls:
        return _by_counts(held_out, reach)
    metric, sizes = held_out.metric, held_out.class_sizes()
    lowest, highest = metric.limits(len(sizes))
    # With no confusion matrix, suppose that `reach` more rows got the worst score, or the best.
    if held_out.has_losses or metric.needs == "probabilities":
        share = reach / (sizes.sum() + reach)
    else:
        averaged = sizes[sizes > 0]
        if held_out.positive is not None:
            averaged = (
                sizes.min(keepdims=True) if metric.has_pairs() else sizes[[held_out.positive]]
            )
        share = reach / (averaged.min() + reach) / len(averaged)
    if metric.has_pairs():
        # A row that looks like those of the other class gets half of its pairs right.
        towards = (lowest + highest) / 2
    elif np.isfinite(highest - lowest):
        return np.asarray(share * np.array([scores - lowest, highest - scores]))
    elif held_out.has_losses and metric.needs == "probabilities" and not columns_named(metric):
        towards = _score_of_a_surprise(held_out, sizes)
    else:
        return np.zeros((2, len(scores)))
    return np.asarray(share * np.array([scores - towards, towards - scores]).clip(0))


def _score_of_a_surprise(held_out: HeldOut, sizes: Floats) -> float:
    """The worst score of a row whose class was given one chance in as many rows as were tested.

    A loss such as log-loss has no worst value, but N rows cannot vouch for a smaller probability.
    """
    classes, chance = len(sizes), 1 / max(sizes.sum(), len(sizes))
    codes, metric = np.arange(classes), held_out.metric
    values = np.where(np.eye(classes), chance, (1 - chance) / (classes - 1))
    rows = Predictions(truth=codes, values=values, classes=classes, positive=held_out.positive)
    return float(metric.from_loss(metric.losses(rows).max()))


def _by_counts(held_out: HeldOut, reach: float) -> Floats:
    population, units = held_out.split_set.population, held_out.split_set.units
    classes = population.classes
    rows, called, wrong = held_out.calls()
    truth, repeats = population.y[rows], held_out.repeat_count()
    weights = held_out.weights_of(rows)
    mistakes = wrong if weights is None else wrong * weights
    cells = zip(truth * classes + called, mistakes, strict=True)
    tables = np.array([np.bincount(*own, classes**2) for own in cells], dtype=np.float64)
    tables = tables.reshape(-1, classes, classes)
    sizes = np.bincount(truth, weights, classes)
    tables[:, range(classes), range(classes)] = (sizes - tables.sum(axis=-1)).clip(0)
    reaches = np.full((len(tables), classes), reach)
    if units is not None or weights is not None:
        for code in np.flatnonzero(sizes):
            own = rows[truth == code]
            own_units = own if units is None else units[own]
            summary = summarise_losses(
                wrong[:, truth == code], own_units, 1, held_out.weights_of(own)
            )
            reaches[:, code] *= sizes[code] / repeats / _worth(summary, repeats)
    each = zip(tables / repeats, reaches, strict=True)
    return np.transpose([_mover(*own, held_out.metric, held_out.positive) for own in each])


def _worth(summary: LossSummary, repeats: int) -> Floats:
    """How many independent, equal rows a class's rows are worth, from their mistakes."""
    variance = summary.mean * (1 - summary.mean)
    with np.errstate(invalid="ignore", divide="ignore"):
        # All right or all wrong says nothing of how alike a unit's rows are: assume the worst.
        worth = np.fmax(variance / summary.standard_error**2, summary.units)
    return np.minimum(summary.rows / repeats, worth)


def _mover(table: Floats, reach: Floats, metric: Metric, positive: int | None) -> Floats:
    """Moves each class's counts of hits and of mistakes to the ends of their score intervals.

    The changes in the metric add in squares, as in the method of variance estimates recovery.
    """
    classes = len(table)
    # An average over many classes leaves out those that have no row.
    codes = np.flatnonzero(table.any(axis=1) | (classes == 2))
    # How each count is shared between the cells of the confusion matrix.
    layout, named = table.copy(), table.sum(axis=0)
    layout[codes, codes] = 1
    for code in codes[np.count_nonzero(layout[codes], axis=1) == 1]:
        # Unseen mistakes would do most harm to the class that is named least.
        layout[code, min(codes[codes != code], key=named.item, default=code - 1)] = 1
    cells = np.flatnonzero(layout)
    truth, called = np.divmod(cells, classes)
    of_class = truth == codes[:, np.newaxis]
    parts = np.vstack([of_class & (truth == called), of_class & (truth != called)])
    shares, seen = parts * layout[truth, called], table[truth, called]
    counts, reach = parts @ seen, np.tile(reach[codes], 2)
    steps = reach / 2 + np.outer([-1, 1], np.sqrt(reach * counts + reach**2 / 4))
    moved = seen + steps[..., np.newaxis] * shares / shares.sum(axis=1, keepdims=True)
    weights = np.vstack([seen, *moved.clip(0)])
    scores = metric.scores(one_row_of_each(cells, classes, positive), weights)
    changes = np.nan_to_num(scores[1:] - scores[0]).reshape(2, -1)
    each_way = np.array([-changes.min(axis=0), changes.max(axis=0)]).clip(0)
    # The counts of 0 share one allowance, or a flawless score would widen with the classes.
    unseen = (each_way * (counts == 0)).max(axis=1)
    return np.asarray(np.hypot(np.linalg.norm(each_way * (counts > 0), axis=1), unseen))
