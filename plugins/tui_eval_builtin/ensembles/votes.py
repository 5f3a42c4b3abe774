"""The votes of an ensemble's members, and the loss of their combined vote."""

import numpy as np

from tui_eval.api import Floats, Model, Rows


def ballots(member: Model, x: Floats) -> Floats:
    """(rows,) numbers, or (classes, rows) votes."""
    predicted = np.asarray(member.predict(x), dtype=np.float64)
    return predicted if predicted.ndim == 1 else _for_the_highest(predicted.T)


def losses(combined: Floats, rows: Rows) -> Floats:
    """Each row's squared error, or the share of its deciding vote that goes to a wrong class."""
    if rows.classes:
        return misses(_for_the_highest(combined), rows)
    return np.asarray(np.square(combined - rows.y))


def misses(votes: Floats, rows: Rows) -> Floats:
    """Each row's share of the votes that went to a wrong class."""
    return np.asarray(1 - votes.take(rows.y * len(rows) + np.arange(len(rows))))


def _for_the_highest(scores: Floats) -> Floats:
    """One vote for the class with the highest score, split equally between classes that tie."""
    scores = np.ascontiguousarray(scores)
    votes: Floats = (scores == scores.max(axis=0)).astype(np.float64)
    votes /= votes.sum(axis=0)
    return votes
