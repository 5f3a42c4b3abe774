"""A share of pairs ranked right, such as AUC, and what each independent unit adds to it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_eval._core.kinds.metric import Metric
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Concordance:
    """The pairs within each stratum. A unit is a row, a group, or a block of time."""

    metric: Metric
    predictions: Predictions
    """The predictions, as (candidates, rows)."""
    strata: Ints
    units: Ints | None
    """Each row's unit, or `None` where every row is a unit of its own."""

    def scores(self) -> Floats:
        return _mean_share(self._shares)

    def influences(self) -> Floats:
        """(candidates, rows): one term for each unit, stored at its first row.

        The squares of the terms sum to the score's variance. Of P pairs, let a unit be in p, and
        let r of those be right. Its term is the jackknife's: (r − score·p)/√(P(P − p)). Where units
        are rows, the sum is exactly the variance of DeLong, DeLong and Clarke-Pearson (1988), for a
        difference of scores too.
        """
        right, pairs = self._by_unit
        scale = np.sqrt(self._total * (self._total - pairs))
        excess = right - self._shares[..., np.newaxis] * pairs
        return _mean_share(np.divide(excess, scale, out=np.zeros_like(excess), where=scale > 0))

    def weighted_scores(self, weights: Floats, bins: Ints) -> Floats:
        """(candidates, resamples), to first order, where row i counts `weights[:, bins[i]]` times.

        Ranking once and reweighting is a matrix product. It also keeps a group that is drawn twice
        from pairing with its own copy, which would count its pairs four times.
        """
        right, pairs = self._by_unit

        def weighted(values: Floats) -> Floats:
            rows = values.reshape(-1, len(bins))
            sums = np.array([np.bincount(bins, row, weights.shape[1]) for row in rows])
            return (sums.reshape(*values.shape[:-1], weights.shape[1])) @ weights.T

        # A pair that spans two units was counted in both, so it moves the score twice as far.
        counted = pairs.sum(axis=-1, keepdims=True)
        with np.errstate(invalid="ignore", divide="ignore"):
            moved = weighted(right) / weighted(pairs) - right.sum(axis=-1, keepdims=True) / counted
        return self.scores()[:, np.newaxis] + _mean_share(moved * counted / self._total)

    @cached_property
    def _by_row(self) -> tuple[Floats, Floats, Ints]:
        """Each row's right pairs and all its pairs, and the shares that have any pair.

        A metric may average several shares, such as one for each class. Those with no pair are left
        out.
        """
        right, pairs = self.metric.ranked_pairs(self.predictions, self.strata)
        defined = np.flatnonzero(pairs.any(axis=-1))
        return right if len(defined) == len(pairs) else right[:, defined], pairs[defined], defined

    @cached_property
    def _total(self) -> Floats:
        return np.asarray(self._by_row[1].sum(axis=-1, keepdims=True) / 2)

    @cached_property
    def _shares(self) -> Floats:
        right, pairs, _ = self._by_row
        return np.asarray(right.sum(axis=-1) / pairs.sum(axis=-1))

    @cached_property
    def _by_unit(self) -> tuple[Floats, Floats]:
        """The counts of each unit, on its first row. A pair within a unit counts once."""
        right, pairs, defined = self._by_row
        if self.units is None:
            return right, pairs
        _, first, units = np.unique(self.units, return_index=True, return_inverse=True)
        cells = np.unique(self.strata * len(first) + units, return_inverse=True)[1]
        own_right, own_pairs = self.metric.ranked_pairs(self.predictions, cells)

        def gathered(counts: Floats) -> Floats:
            sums = [
                np.bincount(first[units], row, len(units)) for row in counts.reshape(-1, len(units))
            ]
            return np.reshape(sums, counts.shape)

        return gathered(right - own_right[:, defined] / 2), gathered(pairs - own_pairs[defined] / 2)


def _mean_share(terms: Floats) -> Floats:
    """Over the second axis of (candidates, shares, ...). NaN where no share is defined."""
    with np.errstate(invalid="ignore"):
        return np.asarray(terms.sum(axis=1) / terms.shape[1])
