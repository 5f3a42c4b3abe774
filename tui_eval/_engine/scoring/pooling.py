"""Whether the scores of different folds may be ranked together."""

import numpy as np

from tui_eval._core.support.arrays import Ints
from tui_eval._engine.resampling.split_set import SplitSet


def folds_of(split_set: SplitSet) -> Ints:
    """The split of each of `tested_rows`."""
    return np.repeat(np.arange(len(split_set)), np.diff(split_set.offsets))


def has_uneven_folds(split_set: SplitSet) -> bool:
    """Whether groups or time order kept the folds from being stratified.

    Their scores then differ in scale: a fold rich in positives is predicted from rows poor in them,
    and gets low scores.
    """
    return split_set.units is not None and len(split_set) > len(split_set.repeats)


def has_one_class_folds(split_set: SplitSet) -> bool:
    """Whether most rows of the rarer classes have no other class in their fold to rank against."""
    population, folds = split_set.population, folds_of(split_set)
    if not population.classes or not len(folds):
        return False
    truth = population.y[split_set.tested_rows]
    _, cells, sizes = np.unique(
        folds * population.classes + truth, return_inverse=True, return_counts=True
    )
    is_alone = sizes[cells] == np.diff(split_set.offsets)[folds]
    is_rarer = truth != np.bincount(truth).argmax()
    return bool(2 * is_alone[is_rarer].sum() > is_rarer.sum())
