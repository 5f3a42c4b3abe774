from dataclasses import dataclass

from tui_eval.api import Rule, Standings


@dataclass(frozen=True, kw_only=True)
class Best(Rule):
    """The best score wins

    Equal scores go to the simpler candidate, whatever the order of the grid. Use it when only
    prediction matters. The winner's own score is too good, as it was picked for it: report the
    final estimate.

    Source: Stone (1974), Cross-validatory choice and assessment of statistical predictions.

    French: règle du minimum, choix du meilleur modèle.
    """

    def choose(self, standings: Standings) -> int:
        return standings.best()

    def describe(self) -> str:
        return "the candidate with the best score"
