"""How long each row was followed, and the weights that make up for those that were lost.

Source: Graf, Schmoor, Sauerbrei and Schumacher (1999), Assessment and comparison of prognostic
classification schemes for survival data.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_eval._core.scores.weights import weight_below
from tui_eval._core.support.arrays import Bools, Floats, Ints

CENSORED, EVENT, COMPETING = range(3)


@dataclass(frozen=True, eq=False)
class FollowUp:
    times: Floats
    endings: Ints
    """What happened at that time: `CENSORED`, `EVENT` or `COMPETING`."""
    weights: Floats
    """The study's sampling weights, or ones."""

    def __len__(self) -> int:
        return len(self.times)

    def take(self, rows: Ints | Bools) -> FollowUp:
        return FollowUp(self.times[rows], self.endings[rows], self.weights[rows])

    def has_event(self, within: float) -> Bools:
        return np.asarray((self.endings == EVENT) & (self.times <= within))

    def is_lost(self, within: float) -> Bools:
        """Censored before that time, so that its outcome is unknown."""
        return np.asarray((self.endings == CENSORED) & (self.times < within))

    def outlasts(self, within: float) -> Bools:
        """Known to be free of any event at that time."""
        return np.where(self.endings == CENSORED, self.times >= within, self.times > within)

    def still_followed(self, before: Floats) -> Floats:
        """G(t−): the Kaplan–Meier estimate of not being censored before each of these times."""
        times, hazards = self._censoring
        return np.append(1.0, np.cumprod(1 - hazards))[times.searchsorted(before)]

    def expected_losses(self, within: float) -> Floats:
        """Each row's cumulative hazard of censoring before that time, while it was followed."""
        times, hazards = self._censoring
        passed = times.searchsorted(np.minimum(self.times, within)) + self.is_lost(within)
        return np.asarray(np.append(0.0, hazards.cumsum())[passed])

    def censoring_weights(self, within: float) -> Floats:
        """1/G(t−) for an event of either kind by then, 1/G(T−) past it, and 0 for a lost row."""
        chances = self.still_followed(np.minimum(self.times, within))
        return np.divide(1, chances, out=np.zeros(len(self)), where=~self.is_lost(within))

    def risks(self, times: Floats) -> Floats:
        """The risk of the event by each time. It equals Kaplan–Meier's, or Aalen–Johansen's."""
        events = self.endings == EVENT
        shares = self.weights[events] / self.still_followed(self.times[events]) / self.weights.sum()
        return weight_below(self.times[events], np.nextafter(times, np.inf), shares)

    @cached_property
    def _censoring(self) -> tuple[Floats, Floats]:
        """The distinct times, and the hazard of censoring at each. Events leave before it."""
        times, places = np.unique(self.times, return_inverse=True)
        censored = np.bincount(places, self.weights * (self.endings == CENSORED))
        later = np.append(np.bincount(places, self.weights)[:0:-1].cumsum()[::-1], 0)
        hazards = np.divide(
            censored, censored + later, out=np.zeros(len(times)), where=censored > 0
        )
        return times, hazards
