from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bools, Floats, Interim, Search, option

_FEWEST_GROUPS = 20
_FEWEST_EFFECTIVE_LOSSES = 10
_ROWS_ENOUGH_FOR_ANY_LOSS = 1000


@dataclass(frozen=True, kw_only=True)
class Race(Search):
    """Drops, after each fold, the candidates that are clearly behind

    A candidate goes when a paired bootstrap of the predictions so far puts it behind the leader
    with the given probability. Groups or blocks of time are resampled whole, once there are 20.
    A family that adds to a blend stays, and its candidates race among themselves. Use it when
    fits are slow: the winner is nearly always that of the full grid.

    Source: Tsamardinos, Greasidou and Borboudakis (2018), Bootstrapping the out-of-sample
    predictions for efficient and accurate cross-validation.

    French: course, élimination précoce.
    """

    probability: float = option(0.99, above=0.5, maximum=1, help="Of being behind, to be dropped")
    rows: int = option(50, minimum=1, help="Predictions to wait for")

    def survivors(self, interim: Interim) -> Bools:
        losses, grids = interim.losses, interim.grids
        if not self._has_enough(interim):
            return np.ones(len(losses), dtype=bool)
        kept = self._not_behind(losses)
        if not kept.all():
            in_blend = interim.blend_weights() > 0
            for grid in np.unique(grids[in_blend]):
                kept[grids == grid] |= self._not_behind(losses[grids == grid])
            kept |= in_blend
        return kept

    def _not_behind(self, losses: Floats) -> Bools:
        behind = (losses > losses[_leader(losses)]).mean(axis=1)
        return np.asarray(behind < self.probability)

    def _has_enough(self, interim: Interim) -> bool:
        if interim.groups is not None and interim.groups < _FEWEST_GROUPS:
            return False
        if interim.rows < self.rows:
            return False
        if interim.rows >= _ROWS_ENOUGH_FOR_ANY_LOSS:
            return True
        # An overconfident model leads every resample until its first mistakes are among the rows.
        own = interim.row_losses(_leader(interim.losses))
        return own is None or bool(
            abs(own.sum()) > _FEWEST_EFFECTIVE_LOSSES**0.5 * np.hypot.reduce(own)
        )

    def describe(self) -> str:
        return "Those clearly behind after a split were dropped."


def _leader(losses: Floats) -> int:
    return int(losses.mean(axis=1).argmin())
