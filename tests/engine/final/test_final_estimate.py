import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression

from tests.samples import dataset_of, generated, with_info
from tests.studies import FITTED, codes, result_of, scores

pytestmark = pytest.mark.slow


def final(result, metric=None):
    return result.selected.final.metrics[metric or result.metric.name]


@pytest.mark.parametrize(
    ("options", "method"),
    [
        ({}, "bias-corrected"),
        ({"evaluators": "bootstrap-oob samples=5"}, "bias-corrected"),
        ({"evaluators": "bootstrap-optimism samples=5"}, "nested"),
        ({"criteria": "aic", "select_by": "aic"}, "nested"),
    ],
)
def test_the_default_corrects_where_held_out_rows_select_and_nests_otherwise(options, method):
    result = result_of(generated(), "ridge alpha=1,10", **options)
    assert result.selected.final.method == method
    assert final(result).low < final(result).value < final(result).high


def test_one_candidate_keeps_its_own_estimate():
    result = result_of(generated(), "linear")
    assert final(result) == result.winner.estimate("kfold", "mse")


def test_a_winner_that_wins_every_resample_needs_no_correction():
    result = result_of(generated(), "linear", "spy shift=9")
    assert final(result).value == pytest.approx(scores(result)[0])


@pytest.mark.parametrize("method", ["bias-corrected", "nested folds=3"])
def test_on_coin_flips_the_final_estimate_is_near_a_half_and_the_winners_score_is_not(method):
    selecting, finals = [], []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        dataset = dataset_of(rng.normal(size=(60, 5)), rng.permutation(60) % 2, classes=2)
        result = result_of(dataset, "knn k=1..25", evaluators="kfold folds=5", final=method)
        selecting.append(min(scores(result)))
        finals.append(final(result).value)
    assert np.mean(selecting) < 0.44
    assert np.mean(finals) == pytest.approx(0.5, abs=0.05)


def test_a_winner_that_made_no_error_is_not_promised_to_make_none():
    apart = dataset_of(np.arange(144) % 2, np.arange(144) % 2, classes=2)
    found = final(result_of(apart, "knn k=1,3"))
    expected = stats.binomtest(0, 100).proportion_ci(method="wilson")
    assert (found.value, found.low, found.high) == pytest.approx((0, *expected))


def test_nested_leave_one_out_equals_a_plain_double_loop():
    y, shifts = generated(rows=9).y, np.array([-0.3, 0.05, 0.4])
    losses = []
    for outer in range(9):
        rest = np.delete(y, outer)
        errors = np.array([np.delete(rest, i).mean() - rest[i] for i in range(8)])
        shift = shifts[np.abs(errors + shifts[:, None]).mean(axis=1).argmin()]
        losses.append(abs(rest.mean() + shift - y[outer]))
    options = {"evaluators": "loo", "metrics": "mae", "final": "nested folds=9"}
    result = result_of(dataset_of(y, y), "spy shift=0.05,-0.3,0.4", **options)
    assert final(result).value == pytest.approx(np.mean(losses))


def test_rows_set_aside_reach_no_fit():
    FITTED.clear()
    result = result_of(dataset_of(np.arange(40), np.arange(40)), "spy shift=0,1", final="holdout")
    aside = result.selected.held_out.positions
    assert len(aside) == 10
    assert not np.isin(np.concatenate([rows.y for rows in FITTED]), aside).any()


def test_under_time_order_the_latest_rows_are_set_aside():
    dataset = generated(rows=40, times=-np.arange(40.0))
    result = result_of(dataset, "linear", evaluators="time-ordered", final="holdout")
    assert result.selected.held_out.positions.tolist() == list(range(10))


def test_under_time_order_nested_fits_see_only_the_past():
    FITTED.clear()
    dataset = dataset_of(np.arange(80), np.arange(80))
    result_of(dataset, "spy shift=0,1", evaluators="time-ordered folds=2", final="nested folds=3")
    assert all(rows.y.tolist() == list(range(len(rows))) for rows in FITTED)
    assert {20, 40, 60} <= {len(rows) for rows in FITTED}


def test_a_test_file_is_scored_by_the_winner_refitted_on_all_rows():
    train, test = generated(), generated(seed=1)
    predicted = LinearRegression().fit(train.x, train.y).predict(test.x)
    result = result_of(train, "linear", "spy", test=test)
    assert result.selected.final.method == "test"
    assert final(result).value == pytest.approx(np.mean((predicted - test.y) ** 2))


def test_a_test_files_error_rate_has_wilsons_interval():
    result = result_of(generated(classes=2), "lda", test=generated(classes=2, seed=1))
    wilson = stats.binomtest(round(final(result).value * 60), 60).proportion_ci(method="wilson")
    assert (final(result).low, final(result).high) == pytest.approx(tuple(wilson))


def test_a_tuned_threshold_just_reaches_the_sensitivity_and_the_final_estimate_pays_for_it():
    dataset, metrics = generated(rows=100, classes=2, noise=2), ("specificity", "sensitivity")
    result = result_of(dataset, "logistic c=1", metrics=metrics, threshold="sensitivity=0.9")
    predictions = result.selected.held_out.predictions
    assert result.winner.threshold == np.sort(predictions.values[dataset.y == 1, 1])[5]
    assert result.winner.estimate("kfold", "sensitivity").value == pytest.approx(0.9)
    assert final(result, "sensitivity").value < 0.9


@pytest.mark.parametrize("method", ["bias-corrected", "nested folds=5"])
def test_rows_copied_within_groups_add_no_certainty(method):
    single = generated(rows=30)
    copies = np.repeat(np.arange(30), 9)
    grouped = with_info(single.take(copies), positions=np.arange(270), groups=copies)
    results = [result_of(data, "spy shift=0,0.1", final=method) for data in (single, grouped)]
    for estimates in (map(final, results), (r.winner.estimate("kfold", "mse") for r in results)):
        alone, copied = (estimate.high - estimate.low for estimate in estimates)
        assert copied == pytest.approx(alone, rel=0.25)


def test_a_criterion_beside_a_time_ordered_evaluator_keeps_the_order_and_the_gap():
    FITTED.clear()
    dataset = dataset_of(np.arange(40), np.arange(40))
    options = {"evaluators": "time-ordered gap=3", "criteria": "bic", "select_by": "bic"}
    result = result_of(dataset, "linear", "spy", final="holdout", **options)
    assert result.selected.held_out.positions.tolist() == list(range(30, 40))
    assert max(rows.y.max() for rows in FITTED) == 26


def test_r2_on_few_groups_keeps_a_sensible_final_interval():
    rng, groups = np.random.default_rng(0), np.arange(80) // 10
    x = rng.normal(size=8)[groups] + rng.normal(0, 0.05, 80)
    dataset = dataset_of(x, x + rng.normal(0, 0.1, 80), groups=groups)
    result = result_of(dataset, "ridge alpha=0.1,0.1001", metrics="r2")
    own = result.winner.estimate("kfold", "r2")
    assert final(result).low == pytest.approx(own.low, abs=0.01)
    assert "no-better-than-baseline" not in codes(result)
