"""A plugin whose names were free in 0.1. None does what a built-in method of that name would."""

from dataclasses import dataclass

import numpy as np

from tui_eval import api


@dataclass(frozen=True, kw_only=True)
class Step(api.Family):
    """One prediction on each side of a quantile of the first column"""

    cut: float = api.option(0.5, above=0, maximum=1, grid="0.3,0.6", help="The quantile")

    def fit(self, rows):
        cut = np.quantile(rows.x[:, 0], self.cut)
        sides = (rows.y[rows.x[:, 0] <= cut], rows.y[rows.x[:, 0] > cut])
        return StepModel(cut, *(np.sort(side)[len(side) // 2] for side in sides))


@dataclass(frozen=True)
class StepModel(api.Model):
    cut: float
    below: float
    above: float

    def predict(self, x):
        return np.where(x[:, 0] <= self.cut, self.below, self.above)


@dataclass(frozen=True, kw_only=True)
class Cost(api.Metric):
    """Seven for each mistake"""

    tasks = ("classification",)

    def losses(self, predictions):
        return 7.0 * (predictions.labels != predictions.truth)


@api.hookimpl
def tui_eval_register(registry):
    registry.require_api(1)
    for name in ("lightgbm", "extra-trees", "kernel", "pls", "blend", "clip"):
        registry.add_family(name, Step)
    for name in ("cost", "pr-auc"):
        registry.add_metric(name, Cost)
