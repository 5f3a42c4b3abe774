from dataclasses import dataclass

from tui_eval.api import Description, Periods, SplitsUsed, TimeOrdered, option
from tui_eval_builtin.evaluators.folds import FoldEvaluator


@dataclass(frozen=True, kw_only=True)
class TimeOrderedValidation(FoldEvaluator):
    """Train on the past, test on what comes next

    Cuts the later half of the times, by --time or by the file's order, into periods. Each period
    is predicted from all that came before, and the predictions are pooled. Use it when the model
    will meet later rows: shuffled folds would let it see the future. The error changes from one
    period to the next, so the interval is made to hold that of the next period. It cannot foresee
    a change larger than those of the past.

    Source: Tashman (2000), Out-of-sample tests of forecasting accuracy.

    French: validation chronologique, à origine glissante.
    """

    folds: int | None = option(
        None, minimum=1, help="Cut all the rows into folds + 1 equal blocks, in place of periods"
    )
    gap: int = option(0, minimum=0, help="Rows to skip between the past and each test part")
    periods: int = option(5, minimum=1, help="Periods to test, ending at the last time")
    length: int | None = option(
        None, minimum=1, help="Distinct times in a period; none shares out the later half"
    )

    def __post_init__(self) -> None:
        if self.folds is not None and (self.periods, self.length) != (Periods.folds, None):
            raise ValueError("folds replaces the periods, so it takes neither periods nor length")

    def resampling(self) -> TimeOrdered:
        if self.folds is None:
            return Periods(self.periods, self.gap, self.length)
        return TimeOrdered(self.folds, self.gap)

    def describe(self, splits: SplitsUsed) -> Description:
        by = f' by "{splits.time}"' if splits.time and not splits.from_file else ""
        if self.folds is not None or splits.from_file:
            options = {"folds": splits.count, "gap": self.gap}
            return Description(f"forward validation on blocks in time order{by}", options)
        length = {"length": self.length} if self.length else {}
        options = {"periods": splits.count, **length, "gap": self.gap}
        return Description(f"forward validation on the latest periods in time order{by}", options)
