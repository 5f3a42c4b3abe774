from dataclasses import dataclass

import numpy as np

from tui_eval.api import Combiner, Floats, Members, option


@dataclass(frozen=True, kw_only=True)
class GreedyBlend(Combiner):
    """A weighted mean of the other candidates' predictions

    Starts from the best candidate, and at each round adds the one, new or not, that most lowers
    the held-out loss of the mean. The best round gives the weights. Of several grids it takes at
    most one candidate each, as each member costs a fit. Each fold is scored with weights learnt
    on the others. It often beats any one model by a few percent, and is harder to explain.

    Source: Caruana, Niculescu-Mizil, Crew and Ksikes (2004), Ensemble selection from libraries
    of models.

    French: mélange de modèles, sélection d'ensemble.
    """

    rounds: int = option(20, minimum=2, maximum=1000, help="Members to add, with replacement")

    def weights(self, members: Members) -> Floats:
        values, grids = members.values, members.grids
        has_several_grids = bool((grids != grids[0]).any())
        open_to, total = np.arange(len(values)), np.zeros_like(values[0])
        picks, losses = [], []
        for size in range(1, self.rounds + 1):
            means = values[open_to]
            means += total
            means /= size
            tried = members.loss(means)
            pick = open_to[tried.argmin()]
            picks.append(pick)
            losses.append(tried.min())
            total += values[pick]
            if has_several_grids:
                open_to = open_to[(grids[open_to] != grids[pick]) | (open_to == pick)]
        # Take the earliest of the rounds that tie, or rounding error would add needless members.
        best = int(np.argmax(np.array(losses) <= min(losses) + 1e-12 * abs(min(losses))))
        return np.bincount(picks[: best + 1], minlength=len(values)).astype(np.float64)

    def describe(self) -> str:
        return "Its members were added one at a time, each time the one that most lowered the loss."
