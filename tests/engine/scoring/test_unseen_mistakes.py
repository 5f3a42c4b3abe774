"""Intervals allow for the mistakes that a rare class has had no chance to show."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from tests.samples import dataset_of
from tests.studies import catalogue, result_of
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._engine.notices import Notices
from tui_eval._engine.scoring.estimates import evidence_from
from tui_eval._host.specs import build_method
from tui_eval.api import Predictions

Z2 = stats.chi2.ppf(0.95, 1)


def wilson(right, rows):
    return stats.binomtest(right, rows).proportion_ci(method="wilson")


def ends(metric, confusion, interval="percentile", group_size=None):
    classes = len(confusion)
    truth, called = np.divmod(np.repeat(np.arange(classes**2), np.ravel(confusion)), classes)
    rows = np.arange(len(truth))
    predictions = Predictions(truth=truth, values=np.eye(classes)[called], classes=classes)
    held_out = PredictionSet(
        predictions=replace(predictions, positive=1) if classes == 2 else predictions,
        output="probabilities",
        source="test",
        positions=rows,
        folds=0 * rows,
        groups=group_size and rows // group_size,
    )
    return ends_on(held_out, metric, interval)


def ends_on(held_out, metric, interval):
    metric = build_method(metric, "metric", catalogue()).instance
    interval = build_method(interval, "interval", catalogue())
    return np.ravel(evidence_from(held_out, metric, interval, 0.95, Notices()).bounds()).tolist()


THREE = wilson(3, 3).low


@pytest.mark.parametrize(
    ("metric", "low"),
    [
        ("precision", THREE),
        ("sensitivity", THREE),
        ("pr-auc", THREE),
        ("balanced-accuracy", (THREE + 1) / 2),
        ("harmonic-mean", stats.hmean([THREE, 1])),
        ("f1", stats.hmean([THREE, 1])),
    ],
)
def test_a_flawless_score_rests_on_the_three_positives(metric, low):
    assert ends(metric, [[297, 0], [0, 3]]) == pytest.approx([low, 1])


def test_precision_rests_on_the_rows_called_positive():
    assert ends("precision", [[200, 0], [94, 6]])[0] == pytest.approx(wilson(6, 6).low)
    assert ends("precision", [[200, 3], [97, 0]]) == pytest.approx([0, wilson(0, 3).high])


@pytest.mark.parametrize("metric", ["balanced-accuracy", "precision", "pr-auc"])
def test_a_rare_class_of_three_weighs_a_third(metric):
    assert ends(metric, np.diag([100, 100, 3]))[0] == pytest.approx((2 + THREE) / 3, abs=0.001)


@pytest.mark.parametrize(("metric", "stake"), [("cost miss=10", 10), ("brier", 1)])
def test_no_mistake_in_300_rows_is_not_a_loss_of_nothing(metric, stake):
    expected = [0, stake * wilson(0, 300).high]
    assert ends(metric, [[297, 0], [0, 3]], "hall") == pytest.approx(expected)


def test_cheap_false_alarms_do_not_hide_unseen_misses():
    # Worked by hand: 3.84 more misses, 9.75 more false alarms, and 30.3 and 5.9 fewer hits.
    moved = np.array([(15 + 20 * Z2) / (300 + Z2), 24.75 / 309.75, 15 / 269.7, 15 / 294.1])
    high = 0.05 + np.linalg.norm(moved - 0.05)
    assert ends("cost miss=20", [[270, 15], [0, 15]], "hall")[1] == pytest.approx(high, abs=1e-3)


def test_flawless_groups_count_as_one_row_each():
    assert ends("balanced-accuracy", [[270, 0], [0, 30]], group_size=10)[0] == pytest.approx(
        (THREE + 1) / 2
    )


def test_common_classes_keep_about_the_normal_width():
    expected = np.ptp(stats.norm.interval(0.95, 0.8, np.sqrt(0.8 * 0.2 / 1000)))
    found = np.ptp(ends("balanced-accuracy", [[400, 100], [100, 400]]))
    assert found == pytest.approx(expected, rel=0.08)


def test_folds_bootstraps_and_the_final_estimate_allow_for_unseen_misses():
    y = (np.arange(60) < 10).astype(np.intp)
    x = 50 * y + np.random.default_rng(0).normal(size=60)
    result = result_of(
        dataset_of(x, y, classes=2),
        "knn k=1,2",
        evaluators=("kfold folds=3 repeats=2", "bootstrap-oob samples=20"),
        cost="miss=10",
    )
    found = [each["cost"] for each in result.winner.estimates.values()]
    high = 10 * 1.44 * Z2 / (60 + 1.44 * Z2)
    assert [each.high for each in (*found, result.selected.final.metrics["cost"])] == (
        pytest.approx([high] * 3)
    )


def ends_of_probabilities(metric, interval, truth, chances):
    rows = np.arange(len(truth))
    values = np.c_[1 - chances, chances]
    held_out = PredictionSet(
        predictions=Predictions(truth=truth, values=values, classes=2, positive=1),
        output="probabilities",
        source="test",
        positions=rows,
        folds=0 * rows,
        groups=None,
    )
    return ends_on(held_out, metric, interval)


def test_a_flawless_log_loss_allows_for_rows_given_one_chance_in_all_the_rows():
    _, high = ends("log-loss", [[297, 0], [0, 3]], "hall")
    assert high == pytest.approx(wilson(0, 300).high * np.log(300))


@pytest.mark.parametrize("rarer", [0, 1])
def test_a_nearly_flawless_auc_allows_for_rows_of_the_rarer_class_that_rank_at_random(rarer):
    truth, chances = (np.arange(300) >= 290).astype(np.intp), np.linspace(0, 1, 300)
    truth[[289, 290]] = 1, 0
    if not rarer:
        truth, chances = 1 - truth, 1 - chances
    low, _ = ends_of_probabilities("auc", "delong", truth, chances)
    unseen = wilson(0, 10).high
    assert low == pytest.approx((1 - unseen) * (1 - 1 / 2900) + unseen / 2)
