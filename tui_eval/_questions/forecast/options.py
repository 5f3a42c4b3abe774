"""The options that a forecast refuses, and its defaults.

docs/reference/forecasts.md gives the reasons.
"""

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._questions.forecast.features import LAST, SEASONAL, SMOOTHED
from tui_eval._questions.refusals import of_classes, refuse_options

_REFUSED = {
    "group": "every series is forecast from its own past. Name the series with --series",
    "score_only": "it fits nothing. To score forecasts that were made elsewhere, pass --time alone",
    **of_classes("a forecast is of a quantity"),
    "text": "a forecast reads no free text",
    "weight": "each series counts by its own scale. To count large ones more, use --metric mae",
    "exposure": "a forecast is of the count itself. Name an exposure that is planned in --known",
    **dict.fromkeys(("event", "within", "competing"), "a forecast is of a series, not of a risk"),
}


def check_options(study: Study) -> None:
    if study.horizon is None:
        message = "--known is for a forecast. Add --horizon, or leave it out: without a horizon, "
        raise InputError(f"{message}every column is used.", "known")
    if study.horizon < 1:
        raise InputError("The horizon must be 1 step or more.", "horizon")
    if min(study.naive, default=1) < 1:
        raise InputError("A naive forecast needs a lag of 1 or more.", "naive")
    if study.task == "classification":
        raise InputError("A forecast is of a quantity. Remove --task or --horizon.", "task")
    refuse_options(study, "horizon", _REFUSED)


def default_metrics(is_mostly_zero: bool) -> tuple[str, ...]:
    """Absolute errors favour the median, which for such series is always 0."""
    return ("rmsse", "mase", "mae") if is_mostly_zero else ("mase", "mae")


def default_rounds(has_season: bool, is_mostly_zero: bool) -> dict[str, list[list[str]]]:
    """By effort."""
    naive = [f"naive column={name}" for name in (SMOOTHED, LAST, *[SEASONAL] * has_season)]
    if is_mostly_zero:
        # Such series are mostly noise, which only smooth models do not chase.
        linear, common = "ridge alpha=1e3,1e4,1e5", "lightgbm columns=0.5 bins=63 min-leaf=200"
        trees = ["leaves=8 rate=0.03 size=100", "leaves=8 rate=0.03 extra-trees=true size=150"]
        longer = ["leaves=31 rate=0.02 size=200,400"]
    else:
        linear, common = (
            "huber alpha=3,0.3,0.03,0.003",
            "lightgbm objective=huber columns=0.5 bins=63",
        )
        trees = ["size=100", "leaves=16 min-leaf=10 extra-trees=true size=150"]
        longer = [
            "leaves=63 rate=0.04 size=200,400",
            "leaves=31 rate=0.05 min-leaf=10 extra-trees=true size=300,600",
        ]
    rounds = [[*naive, f"clip margin=0.25 | {linear}"]]
    rounds += [[f"{common} {each}" for each in own] for own in (trees[:1], trees[1:], longer)]
    return {"quick": rounds[:2], "standard": rounds[:3], "thorough": rounds}
