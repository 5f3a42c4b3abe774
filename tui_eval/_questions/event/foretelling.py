"""Finding the columns that foretell censoring, such as the year of entry.

The weights assume that every row is as likely to be lost. Among late entrants, only those with an
early event have a known outcome, so a model that can tell them apart gives them far too high a
risk.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._data.table import Column
from tui_eval._questions.event.follow_up import FollowUp

_FALSE_ALARMS = 0.01
"""The share of tables with random censoring in which any column passes the log-rank test."""
_FEWEST_ROWS, _ROWS_IN_A_PART, _FEWEST_PARTS, _MOST_PARTS, _MOST_LEVELS = 10, 100, 4, 10, 50
_SHARED_ENDS = 0.25
_SLIGHT_ODDS = 1.25
"""A part's odds of the event may be off by this factor, and nothing is said."""
_SCARCELY_FOLLOWED = 0.2
"""Of a part's chance of being followed to the end, as a share of all rows' chance."""


def foretelling(
    columns: Sequence[Column], rows: Ints, follow_up: FollowUp, within: float
) -> dict[Column, bool]:
    """Those that foretell censoring, each with whether a model is better off without it."""
    from scipy.special import chdtrc, xlogy

    lost, expected = follow_up.is_lost(within), follow_up.expected_losses(within)
    found = {}
    for column in columns if lost.any() else ():
        parts = _parts(column, rows)
        seen, due = np.bincount(parts, lost), np.bincount(parts, expected)
        seen, due = seen[due > 0], due[due > 0] * lost.sum() / expected.sum()
        # As a likelihood ratio, the log-rank statistic stays sound where few rows are lost.
        log_rank = 2 * xlogy(seen, seen / due).sum()
        is_clear = len(due) > 1 and chdtrc(len(due) - 1, log_rank) < _FALSE_ALARMS / len(columns)
        if is_clear and (verdict := _does_more_harm(parts, follow_up, within)) is not None:
            found[column] = verdict
    return found


def is_second_clock(column: Column, rows: Ints, follow_up: FollowUp) -> bool:
    """Whether it is the time to another event: it stops with the follow-up, for many rows."""
    values, times = column.values[rows], follow_up.times
    by_chance = np.mean(values == np.random.default_rng(0).permutation(times))
    return column.kind == "number" and bool(np.mean(values == times) > _SHARED_ENDS + 2 * by_chance)


def _parts(column: Column, rows: Ints) -> Ints:
    """Each row's level or range of values, from 0. Rare ones are put together."""
    values = column.values[rows]
    known = values[~np.isnan(values)]
    count = int(np.clip(len(rows) // _ROWS_IN_A_PART, _FEWEST_PARTS, _MOST_PARTS))
    if column.kind != "text" and len(np.unique(known)) > count:
        edges = np.quantile(known, np.arange(1, count) / count)
        # A value on an edge is a part of its own, as a last year or a common 0 should be.
        places = edges.searchsorted(values) + edges.searchsorted(values, "right")
        values = np.where(np.isnan(values), np.nan, places)
    _, parts, sizes = np.unique(values, return_inverse=True, return_counts=True)
    is_rare = sizes < max(_FEWEST_ROWS, np.sort(sizes)[::-1][:_MOST_LEVELS][-1])
    together = -1 if sizes[is_rare].sum() >= _FEWEST_ROWS else sizes.argmax()
    return np.unique(np.where(is_rare[parts], together, parts), return_inverse=True)[1]


def _does_more_harm(parts: Ints, follow_up: FollowUp, within: float) -> bool | None:
    """Whether it distorts the parts' risks more than they truly differ. `None` if hardly at all.

    A part's true risk is its own Kaplan–Meier estimate. Both are in squared error, as Brier's is.
    """
    end, owns = np.array([within]), [follow_up.take(parts == at) for at in range(parts.max() + 1)]
    followed = np.concatenate([own.still_followed(end) for own in owns])
    is_scarce = followed < _SCARCELY_FOLLOWED * follow_up.still_followed(end)[0]
    # Where nearly all have the event, one last censored row takes that chance to 0.
    lost = follow_up.is_lost(within)
    if (is_scarce & (np.bincount(parts, lost) > lost.mean() * np.bincount(parts))).any():
        return True
    weights = follow_up.weights * follow_up.censoring_weights(within)
    learnt = np.bincount(parts, weights * follow_up.has_event(within)) / np.bincount(parts, weights)
    true, overall = np.concatenate([own.risks(end) for own in owns]), follow_up.risks(end)[0]
    if np.abs(_log_odds(learnt) - _log_odds(true)).max() < np.log(_SLIGHT_ODDS):
        return None
    shares = np.bincount(parts, follow_up.weights) / follow_up.weights.sum()
    by_chance = (len(owns) - 1) * overall * (1 - overall) / np.count_nonzero(weights)
    return bool(shares @ (learnt - true) ** 2 > shares @ (true - overall) ** 2 - by_chance)


def _log_odds(risks: Floats) -> Floats:
    risks = risks.clip(1e-6, 1 - 1e-6)
    return np.asarray(np.log(risks / (1 - risks)))
