import numpy as np
import pytest

from tests.samples import dataset_of
from tests.studies import result_of
from tui_eval._core.data.dataset import Feature


@pytest.mark.parametrize("evaluator", ["kfold folds=2", "time-ordered folds=2"])
def test_the_baseline_is_scored_where_every_feature_has_many_levels(evaluator):
    y = np.random.default_rng(0).normal(size=90)
    shop = Feature("shop", tuple(map(str, range(30))), coded=True)
    dataset = dataset_of(np.arange(90) % 30, y, features=(shop,))
    result = result_of(dataset, "target-encode | ridge alpha=1", evaluators=evaluator)
    assert result.baseline.status == "ok"
    assert result.baseline.training["mse"] == pytest.approx(y.var())
