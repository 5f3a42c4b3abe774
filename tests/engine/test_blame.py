"""A fault is reported against the plugin whose code raised it."""

from dataclasses import dataclass

import pytest

from tests.plugin_files import write_plugin
from tests.samples import generated
from tui_eval import api
from tui_eval._core.study.study import Compute, Study
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import add_plugin, load_plugins


@dataclass(frozen=True, kw_only=True)
class Broken(api.Metric):
    def losses(self, predictions):
        raise ZeroDivisionError


@dataclass(frozen=True, kw_only=True)
class Unweighted(api.Metric):
    """It fails only on the resamples that an interval draws."""

    def scores(self, predictions, weights=None):
        assert weights is None
        return abs(predictions.values - predictions.truth).max(axis=-1)


class Plugin:
    @api.hookimpl
    def tui_eval_register(self, registry):
        registry.add_metric("broken", Broken)
        registry.add_metric("unweighted", Unweighted)


@pytest.mark.parametrize(
    ("evaluator", "metric"),
    [
        ("kfold folds=2", "broken"),
        ("kfold folds=2", "unweighted"),
        ("bootstrap-oob samples=3", "broken"),
        ("mine", "broken"),
    ],
)
def test_a_metrics_error_is_not_blamed_on_the_method_that_called_it(evaluator, metric, tmp_path):
    loaded = load_plugins([write_plugin(tmp_path)])
    add_plugin(loaded, Plugin, "tests")
    study = Study(models=("linear",), evaluators=(evaluator,), metrics=("mse", metric))
    result = run(make_plan(generated(), study, loaded), Compute(jobs=1))
    blamed = {w.message.split()[0] for w in result.warnings if w.code == "plugin-failed"}
    assert blamed == {metric}
