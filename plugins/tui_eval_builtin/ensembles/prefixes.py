"""Staged predictions: every size of an ensemble from the fit of its largest.

A member depends on the seed and on the members before it, never on how many follow. So a smaller
ensemble is the start of a larger one, and its answer is a running mean of the same ballots.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tui_eval.api import Floats, Model
from tui_eval_builtin.ensembles.votes import ballots


def running_means(members: Sequence[Model], weights: Floats, x: Floats) -> Iterator[Floats]:
    """The weighted mean ballot of the first member, the first two, and so on."""
    total: Floats | float = 0.0
    for member, weight, so_far in zip(members, weights, weights.cumsum(), strict=True):
        total = total + weight * ballots(member, x)
        yield total / so_far


def at_sizes(stages: Iterable[Floats], sizes: Sequence[int]) -> Floats:
    """The staged predictions at each of `sizes`, stacked as a grid's predictions."""
    wanted = set(sizes)
    by_size = {size: stage.T for size, stage in enumerate(stages, 1) if size in wanted}
    return np.stack([by_size[size] for size in sizes])
