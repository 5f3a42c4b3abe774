import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, confusion_matrix
from tui_eval_builtin.metrics.pr_auc import AveragePrecision

from tests.samples import dataset_of, generated
from tests.studies import plan_of, result_of
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.support.errors import InputError


def rare(seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(600, 2))
    return dataset_of(x, 1.5 * x[:, 0] + rng.logistic(size=600) > 3.5, 2)


@pytest.mark.slow
@pytest.mark.parametrize("text", ["miss=5,false-alarm=1", "False_Alarm = 1; miss = 5", "miss=5"])
def test_costs_set_the_threshold_and_score_the_mistakes(text):
    train, test = rare(), rare(1)
    result = result_of(train, "logistic c=inf", test=test, cost=text)
    peer = LogisticRegression(C=1e12, tol=1e-10).fit(train.x, train.y)
    (_, alarms), (misses, _) = confusion_matrix(test.y, peer.predict_proba(test.x)[:, 1] >= 1 / 6)
    assert [metric.name for metric in result.metrics] == ["cost", "error"]
    assert result.selected.final.metrics["cost"].value == pytest.approx((5 * misses + alarms) / 600)


@pytest.mark.parametrize(("miss", "says"), [(2, "always c0"), (50, "always c1")])
def test_the_baseline_makes_the_cheaper_call(miss, says):
    data = rare()
    baseline = result_of(data, "lda", cost=f"miss={miss}").baseline
    assert says in baseline.label
    cheaper = min(miss * data.y.mean(), 1 - data.y.mean())
    assert baseline.estimate("kfold", "cost").value == pytest.approx(cheaper)


@pytest.mark.slow
def test_a_fixed_threshold_selects_by_its_costs_unless_a_metric_is_named():
    threshold = f"{rare().y.mean() + 0.02:.2f}"
    by_cost = result_of(rare(), "logistic c=0.0001,1", threshold=threshold)
    by_error = result_of(rare(), "logistic c=0.0001,1", threshold=threshold, metrics="error")
    assert (by_cost.winner.params["c"], by_error.winner.params["c"]) == (1, 0.0001)
    assert [metric.name for metric in by_error.metrics] == ["error"]


def test_a_named_metric_selects_and_a_named_threshold_holds_beside_costs():
    plan = plan_of(rare(), "lda", cost="miss=9", metrics="auc", threshold="0.3")
    assert (list(plan.metrics), plan.threshold.probability) == (["auc", "cost"], 0.3)


@pytest.mark.parametrize(
    "text", ["5", "", "miss=-1", "miss=0", "miss=1,miss=2", "fn=3", "miss=nan"]
)
def test_costs_that_cannot_be_read_are_refused(text):
    with pytest.raises(InputError, match="miss=10,false-alarm=1") as caught:
        plan_of(rare(), "lda", cost=text)
    assert caught.value.field == "cost"


@pytest.mark.parametrize("classes", [0, 3])
def test_costs_need_two_classes(classes):
    with pytest.raises(InputError, match="two classes"):
        plan_of(generated(classes=classes), "knn", cost="miss=2")


def test_average_precision_equals_scikit_learns_with_ties_and_weights():
    rng = np.random.default_rng(0)
    truth, values = rng.integers(3, size=80), rng.integers(6, size=(2, 1, 80, 3)).astype(float)
    weights = rng.integers(3, size=(4, 80)).astype(float)
    ours = AveragePrecision().scores(Predictions(truth=truth, values=values, classes=3), weights)
    expected = [
        [average_precision_score(np.eye(3)[truth], model[0], sample_weight=w) for w in weights]
        for model in values
    ]
    np.testing.assert_allclose(ours, expected)
