"""Under an evaluator whose scores are not those of the pooled held-out predictions."""

from dataclasses import dataclass

import numpy as np
import pytest

from tests.samples import dataset_of, generated
from tests.studies import Plugin, codes, result_of, scores
from tui_eval._core.study.study import Compute, Study
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import add_plugin, load_plugins
from tui_eval._report.sentences import verdict
from tui_eval.api import Estimates, Evaluator, KFold, hookimpl, option


@dataclass(frozen=True, kw_only=True)
class FoldQuantile(Evaluator):
    """A quantile of the folds' scores"""

    share: float = option(1.0, help="Of the folds that score lower")
    scale: float = option(1.0, help="Multiplies the quantile")

    def resampling(self):
        return KFold()

    def estimate(self, evidence):
        return Estimates(self.scale * np.quantile(evidence.split_scores(), self.share, axis=-1))


class Quantiles(Plugin):
    @hookimpl
    def tui_eval_register(self, registry):
        super().tui_eval_register(registry)
        registry.add_evaluator("quantile", FoldQuantile)


@pytest.fixture(scope="module")
def by_quantile():
    catalogue = load_plugins()
    add_plugin(catalogue, Quantiles, "tests")

    def result(data, *models, share=1, scale=1, **options):
        evaluators = (f"quantile share={share} scale={scale}", "kfold")
        study = Study(models=models, evaluators=evaluators, **options)
        return run(make_plan(data, study, catalogue), Compute(jobs=1))

    return result


def assert_differences_are_the_gaps_shown(result):
    own = scores(result)[result.selected.index]
    for row in (*result.candidates, result.baseline):
        if row is not result.winner:
            gap = row.estimate(result.select_by, result.metric.name).value - own
            assert row.difference.value == pytest.approx(gap)
            assert row.difference.low < gap < row.difference.high


@pytest.mark.parametrize("metric", ["mse", "rmse", "r2"])
def test_a_difference_is_the_gap_between_a_plugins_scores(by_quantile, metric):
    result = by_quantile(generated(), "linear", "knn k=1,9", metrics=(metric,))
    assert_differences_are_the_gaps_shown(result)


@pytest.mark.parametrize("kind", ["oob", "632", "632plus", "optimism", "direct"])
def test_a_difference_is_the_gap_between_a_bootstraps_scores(kind):
    evaluator = f"bootstrap-{kind} samples=20"
    result = result_of(generated(), "linear", "knn k=1,9", evaluators=evaluator, final="none")
    assert_differences_are_the_gaps_shown(result)


@pytest.fixture(scope="module")
def by_the_best_fold(by_quantile):
    """Four huge values, which the best fold lacks, favour a model that the other rows do not."""
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    data = dataset_of(x[:, np.newaxis], np.where(np.arange(200) < 4, 1000, noise))
    result = by_quantile(data, "spy shift=-20,0", share=0)
    own, other = scores(result, "kfold")
    assert result.selected.index == 0 and own > other
    return result


def test_a_differences_interval_also_holds_the_gap_over_all_held_out_rows(by_the_best_fold):
    own, other = scores(by_the_best_fold, "kfold")
    rival = by_the_best_fold.candidates[1]
    assert rival.difference.low < other - own < 0 < rival.difference.value < rival.difference.high
    assert rival.tied


def test_the_final_estimate_is_of_the_plugins_winner_and_not_of_kfolds(by_the_best_fold):
    final = by_the_best_fold.selected.final.metrics["mse"]
    assert final.value >= scores(by_the_best_fold, "kfold")[0]


def test_the_final_estimate_says_that_it_is_not_on_the_plugins_scale(by_quantile):
    said = " ".join(verdict(by_quantile(generated(), "linear", "knn k=1,9")))
    assert "the estimate pools all held-out rows, while quantile scores its own way" in said
    assert "its own way" not in " ".join(verdict(result_of(generated(), "linear", "knn k=1,9")))


def test_the_final_estimate_is_set_against_the_baseline_on_its_own_scale(by_quantile):
    result = by_quantile(generated(), "ridge alpha=1,2", scale=0.01)
    assert result.baseline.estimate("quantile", "mse").value < (
        result.selected.final.metrics["mse"].value
    )
    assert "no-better-than-baseline" not in codes(result)
