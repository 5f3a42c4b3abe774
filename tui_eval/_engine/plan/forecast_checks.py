"""Refusing methods that need rows with origins, or that would let such rows see their future."""

from tui_eval._core.support.errors import InputError
from tui_eval._engine.plan.plan import Plan


def check_origins(plan: Plan) -> None:
    if plan.dataset.info.origins is None:
        for name, metric in plan.metrics.items():
            if metric.instance.forecasts_only:
                message = f"The metric {name} is for forecasts. Add --horizon, or choose another."
                raise InputError(message, "metrics")
        return
    remedy = "Leave it out: the backtests of rolling-origin are the default."
    for name in plan.evaluators:
        if name not in plan.resamplings or not plan.resamplings[name].ordered:
            message = f"{name} cannot judge a forecast, as it would train on the future."
            raise InputError(f"{message} {remedy}", "evaluators")
    for name in plan.criteria:
        message = f"{name} cannot judge a forecast, whose rows are not independent."
        raise InputError(f"{message} {remedy}", "criteria")
    if plan.study.splits is not None:
        message = "--splits cannot go with --horizon, as a forecast's rows are not the file's."
        raise InputError(f"{message} {remedy}", "splits")
