import math

import numpy as np
import pytest
from scipy import stats

from tests.samples import dataset_of
from tests.studies import plan_of, result_of
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Predictions
from tui_eval._engine.notices import Notices
from tui_eval._engine.scoring.estimates import estimate_metric

ROWS = 60


def plan_for(metric, classes=0, **options):
    dataset = dataset_of(np.arange(20), np.arange(20) % 2, classes)
    return plan_of(dataset, "knn k=1", metrics=metric, **options)


def estimate(predictions, plan):
    """Of periods of `ROWS` rows each."""
    rows = np.arange(len(predictions.truth))
    held_out = PredictionSet(
        predictions=predictions,
        output="probabilities",
        source="data",
        positions=rows,
        folds=rows // ROWS,
        groups=rows // 15,
        _periods=rows // ROWS,
    )
    return estimate_metric(held_out, plan.metric_name, plan, Notices())


def missing_by(sizes):
    """Every error of a period has the same size."""
    truth = np.resize([-9.0, 9.0], ROWS * len(sizes))
    return Predictions(truth=truth, values=truth + np.repeat(sizes, ROWS))


def test_the_interval_is_students_on_the_logs_with_the_usual_drift_as_four_more_periods():
    losses = np.array([3.0, 1.0, 2.0, 2.5, 1.5])
    logs = np.log(losses / 2 + 0.1)
    usual = np.mean(logs - np.log(math.exp(-0.6) * losses / 2 + 0.1))
    deviation = math.sqrt((4 * logs.var(ddof=1) + 4 * usual**2) / 8 * 1.2)
    expected = 2 * (np.exp(stats.t.interval(0.95, 8, logs.mean(), deviation)) - 0.1)
    found = estimate(missing_by(np.sqrt(losses)), plan_for("mse"))
    assert (found.value, found.low, found.high) == pytest.approx((2, *expected))


def test_a_bad_last_period_raises_the_upper_end_alone():
    plan = plan_for("mse")
    early, late = (estimate(missing_by(sizes), plan) for sizes in ([2, 1, 1, 1], [1, 1, 1, 2]))
    assert late.high > 1.5 * early.high
    assert late.low == pytest.approx(early.low, abs=0.01)


def test_r2_mirrors_squared_error():
    predictions = missing_by([1.0, 1.3, 0.9, 1.1, 1.2])
    mse, r2 = (estimate(predictions, plan_for(metric)) for metric in ("mse", "r2"))
    assert (r2.low, r2.high) == pytest.approx((1 - mse.high / 81, 1 - mse.low / 81))


def test_a_period_without_loss_leaves_the_interval_of_a_useful_size():
    found = estimate(missing_by([1, 0, 1, 1, 1]), plan_for("mse"))
    assert 1 < found.high < 20


def test_a_named_interval_is_not_widened():
    predictions = missing_by([1, 1.1, 1, 1.1, 1])
    named = estimate(predictions, plan_for("mse", interval="hall"))
    assert named.high < 1.3 < 2 < estimate(predictions, plan_for("mse")).high


def drifting(rng, classes):
    """Six periods, whose difficulty differs at random."""
    level = np.repeat(rng.lognormal(0, 0.3, 6), ROWS)
    if not classes:
        truth = rng.normal(0, 3, len(level))
        return Predictions(truth=truth, values=truth + level * rng.normal(size=len(level)))
    odds = rng.normal(0, 2, len(level))
    truth = (odds + level * rng.logistic(size=len(level)) > 0).astype(np.intp)
    chance = 1 / (1 + np.exp(-odds))
    values = np.column_stack([1 - chance, chance])
    return Predictions(truth=truth, values=values, classes=2, positive=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("metric", "classes"),
    [("mse", 0), ("mae", 0), ("r2", 0), ("error", 2), ("log-loss", 2), ("auc", 2), ("f1", 2)],
)
def test_it_holds_the_score_of_the_next_period(metric, classes):
    rng, plan, held = np.random.default_rng(0), plan_for(metric, classes), []
    for _ in range(150):
        periods = drifting(rng, classes)
        found = estimate(periods.on_rows(slice(5 * ROWS)), plan)
        score = plan.metric.score(periods.on_rows(slice(5 * ROWS, None)))
        held.append(found.low <= score <= found.high)
    assert np.mean(held) >= 0.92


@pytest.mark.slow
@pytest.mark.parametrize("final", ["bias-corrected", "nested folds=4", "holdout"])
def test_every_final_estimate_reaches_past_the_worst_period(final):
    rng = np.random.default_rng(0)
    y = rng.normal(size=800) * np.resize(np.repeat([1.0, 2.0], 80), 800)
    dataset = dataset_of(rng.normal(size=800), y, times=np.arange(800.0))
    result = result_of(dataset, "ridge alpha=1,100", final=final)
    found = result.selected.final.metrics["mse"]
    assert found.low < 1 and found.high > 4 * 1.5
