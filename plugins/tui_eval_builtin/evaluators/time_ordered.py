from dataclasses import dataclass

from tui_eval.api import Description, SplitsUsed, TimeOrdered, option
from tui_eval_builtin.evaluators.folds import FoldEvaluator


@dataclass(frozen=True, kw_only=True)
class TimeOrderedValidation(FoldEvaluator):
    """Train on the past, test on what comes next

    Cuts the rows, in the order of --time or of the file, into folds + 1 blocks. Each block but
    the first is predicted from all that came before, and the predictions are pooled. Use it when
    the model will forecast: shuffled folds would let it see the future. Early fits have few rows,
    so it is pessimistic. Its interval counts blocks of rows, and cannot foresee a change of regime.

    Source: Tashman (2000), Out-of-sample tests of forecasting accuracy.

    French: validation chronologique, à origine glissante.
    """

    folds: int = option(5, minimum=1, help="Blocks to test, one after the other")
    gap: int = option(0, minimum=0, help="Rows to skip between the past and each test block")

    def resampling(self) -> TimeOrdered:
        return TimeOrdered(self.folds, self.gap)

    def describe(self, splits: SplitsUsed) -> Description:
        by = f' by "{splits.time}"' if splits.time and not splits.from_file else ""
        options = {"folds": splits.count, "gap": self.gap}
        return Description(f"forward validation on blocks in time order{by}", options)
