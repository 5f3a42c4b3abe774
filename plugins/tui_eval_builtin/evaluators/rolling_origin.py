from dataclasses import dataclass

from tui_eval.api import Description, RollingOrigins, SplitsUsed, option
from tui_eval_builtin.evaluators.folds import FoldEvaluator


@dataclass(frozen=True, kw_only=True)
class RollingOriginValidation(FoldEvaluator):
    """Backtests: forecast the whole horizon from several earlier times

    At each origin it fits on what was known by then, and forecasts every series 1 to --horizon
    steps ahead. The origins are a horizon apart where the history allows, and the last one tests
    the latest values. Series share their shocks, so the interval counts origins, and holds the
    error of the next forecast. With no --horizon, each origin tests the one time after it.

    Source: Tashman (2000), Out-of-sample tests of forecasting accuracy.

    French: validation à origine glissante.
    """

    origins: int = option(5, minimum=1, maximum=10_000, help="Times to forecast from")

    def resampling(self) -> RollingOrigins:
        return RollingOrigins(self.origins)

    def describe(self, splits: SplitsUsed) -> Description:
        return Description(
            "backtests from a rolling origin",
            {"origins": splits.count},
            "Each fit used only values up to its origin, and forecast the whole horizon.",
        )
