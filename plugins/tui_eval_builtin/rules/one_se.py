import math
from dataclasses import dataclass

from tui_eval.api import Rule, Standings


@dataclass(frozen=True, kw_only=True)
class OneStandardError(Rule):
    """The simplest model within one standard error of the best

    The standard error is that of the best candidate's mean held-out loss. Near the best, scores
    differ mostly by chance, so this gives up little for a simpler, steadier model. Use it when the
    model must be explained. It needs an evaluator: a criterion has no standard error.

    Source: Breiman, Friedman, Olshen and Stone (1984), Classification and Regression Trees, 3.4.

    French: règle de l'écart-type, règle « 1-SE ».
    """

    uses_standard_error = True

    def choose(self, standings: Standings) -> int:
        margin = standings.standard_error(standings.best())
        return standings.simplest(standings.within(margin if math.isfinite(margin) else 0.0))

    def describe(self) -> str:
        return "the simplest candidate within one standard error of the best"
