from dataclasses import dataclass

import numpy as np

from tui_eval.api import Combiner, Floats, Members, option


@dataclass(frozen=True, kw_only=True)
class Average(Combiner):
    """The plain mean of the candidates that are not far behind

    Every candidate whose held-out loss is near the lowest gets the same weight. It learns less
    than blend does, so use it where there is little to learn from, as with a forecast's few
    backtests. Each member costs a fit, so keep the grids short.

    Source: Clemen (1989), Combining forecasts: a review and annotated bibliography.

    French: moyenne simple des modèles.
    """

    within: float = option(0.25, minimum=0, help="Share by which a member may exceed the lowest")

    def weights(self, members: Members) -> Floats:
        losses = members.loss(members.values)
        lowest = losses.min()
        return np.asarray(losses <= lowest + self.within * abs(lowest), dtype=np.float64)

    def describe(self) -> str:
        return f"Those with a loss within {self.within:.0%} of the lowest had equal weights."
