from dataclasses import dataclass

from tui_eval.api import Bounds, Interval, NotApplicable, Spread, hoeffding_margin, option


@dataclass(frozen=True, kw_only=True)
class Hoeffding(Interval):
    """A guarantee for any bounded loss, and a wide one

    e ± r·√(ln(2/η)/2N) at confidence 1 − η, for the mean e of N losses whose range is r. At 95%,
    an error rate on 40 rows is known to ±0.215, and ±0.015 takes 8,198 rows.

    It holds for independent test rows only: use it with holdout or --test. Under cross-validation
    or a bootstrap it is widened by 1.2 like the others, and guarantees nothing.

    Source: Hoeffding (1963), Probability inequalities for sums of bounded random variables.

    French: inégalité de Hoeffding.
    """

    range: float | None = option(
        None, above=0, help="Highest less lowest loss that a row can have (squared, for rmse)"
    )

    uses_inflation = True

    def bounds(self, spread: Spread) -> Bounds:
        losses = spread.losses()
        loss_range = 1.0 if spread.metric.rate else self.range
        if loss_range is None:
            raise NotApplicable(
                "hoeffding needs a bounded loss; give the most that one row can lose, "
                "as in 'hoeffding range=4'"
            )
        if losses.units < 1:
            raise NotApplicable("no held-out row counts towards this metric")
        margin = spread.inflation * loss_range * hoeffding_margin(losses.units, spread.confidence)
        low, high = losses.mean - margin, losses.mean + margin
        return spread.metric.from_loss(low), spread.metric.from_loss(high)

    def describe(self) -> str:
        return "Hoeffding"
