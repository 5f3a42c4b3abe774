from dataclasses import dataclass

from tui_eval.api import Rule, Standings, option


@dataclass(frozen=True, kw_only=True)
class First(Rule):
    """The first candidate wins, unless another is better by a margin

    Name first the model that you would use without any comparison. Where scores are noisy, as
    over a forecast's few backtests, a small lead is mostly luck, and following it costs more than
    it gains.

    French: règle du modèle par défaut.
    """

    margin: float = option(0.15, minimum=0, help="Share by which it may be behind the best score")

    def choose(self, standings: Standings) -> int:
        near = standings.within(self.margin * abs(standings.losses.min()))
        return 0 if near[0] else standings.best()

    def describe(self) -> str:
        return f"the first candidate, unless it was over {self.margin:.0%} behind the best,"
