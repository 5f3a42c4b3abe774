"""Plugin files that tests write."""

_SOURCE = '''
from dataclasses import dataclass
from tui_eval import api

@dataclass(frozen=True, kw_only=True)
class Mine(api.SimpleEvaluator):
    """The mean of the folds

    A longer account.
    """

    folds: int = api.option(4, minimum=2, help="Parts to deal the rows into")

    def resampling(self):
        return api.KFold(self.folds)

    def measure(self, fit, metric):
        {measuring}
        return metric.score(fit.held_out)

    def summarise(self, measures, confidence):
        return api.Estimate(sum(measures) / len(measures))

{top}

@api.hookimpl
def tui_eval_register(registry):
    registry.add_evaluator("{name}", Mine)
    {registering}
'''


def write_plugin(folder, name="mine", *, top="", measuring="", registering=""):
    """NAME.py, with the evaluator NAME, and a line of the caller's in any of three places."""
    path = folder / f"{name}.py"
    path.write_text(
        _SOURCE.format(name=name, top=top, measuring=measuring, registering=registering)
    )
    return str(path)
