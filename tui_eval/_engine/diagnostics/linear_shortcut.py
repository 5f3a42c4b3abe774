"""Predicting changed rows of a wide table at the cost of the changed columns alone.

A linear model's sums move by each column's slope times its change. Predicting whole rows again for
each column would take time in the square of their number.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tui_eval._core.data.dataset import Feature
from tui_eval._core.kinds.family import LinearModel
from tui_eval._core.models.winner import FittedWinner
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._engine.diagnostics.variables import change

FEWEST_COLUMNS = 100
"""On a narrower table it gains nothing."""


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearShortcut:
    x: Floats
    places: Ints
    """Where each held-out row is in `x`."""
    folds: Ints
    """Which model predicts each of them."""
    sums: Floats
    """(rows, sums), with no change."""
    slopes: Floats
    """(folds, columns, sums)"""
    fills: Floats
    """(folds, columns)"""
    first: FittedWinner
    """One of the models, for what they all share."""

    @classmethod
    def of(
        cls, models: Sequence[FittedWinner], x: Floats, places: Ints, folds: Ints
    ) -> LinearShortcut | None:
        """`None` unless the models' coefficients give their own predictions for these rows."""
        sums = np.empty((len(places), max(len(models[0].classes), 1)))
        slopes = np.zeros((len(models), x.shape[1], sums.shape[1]))
        for fold, winner in enumerate(models):
            model, own = winner.model.model, x[places[folds == fold]]
            if not isinstance(model, LinearModel) or winner.preprocessing.recodings:
                return None
            intercepts, of_kept = model.coefficients()
            slopes[fold, winner.preprocessing.kept] = of_kept.T
            sums[folds == fold] = found = intercepts + winner.preprocessing.apply(own) @ of_kept.T
            expected = winner.predict(own).values
            if not np.abs(_read(found, winner) - expected).max() <= 1e-9 * np.abs(expected).max():
                return None
        fills = np.stack([winner.preprocessing.fills for winner in models])
        return cls(
            x=x, places=places, folds=folds, sums=sums, slopes=slopes, fills=fills, first=models[0]
        )

    def serves(self, changes: Mapping[str, Floats]) -> bool:
        """A new level of a category that has an empty one is predicted as a mean over levels."""
        return not any(
            np.isnan(changes[name]).any() for name in changes.keys() & self.first.level_shares
        )

    def predict(
        self, rows: Ints, changes: Mapping[str, Floats], layout: Mapping[str, tuple[Feature, slice]]
    ) -> Floats:
        sums, folds = self.sums[rows], self.folds[rows]
        for name, values in changes.items():
            feature, columns = layout[name]
            old, fills = self.x[self.places[rows], columns], self.fills[folds, columns]
            new = np.empty_like(old)
            change(new, {name: (feature, slice(None))}, name, np.asarray(values))
            moved = np.where(np.isnan(new), fills, new) - np.where(np.isnan(old), fills, old)
            sums += np.einsum("rc,rcs->rs", moved, self.slopes[folds, columns])
        return _read(sums, self.first)


def _read(sums: Floats, winner: FittedWinner) -> Floats:
    if not winner.classes:
        return np.maximum(sums[:, 0], 0) if winner.non_negative else sums[:, 0]
    odds = np.exp(sums - sums.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
