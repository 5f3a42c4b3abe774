import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit
from sklearn.metrics import average_precision_score, roc_auc_score
from tui_eval_builtin.metrics import AreaUnderCurve

from tests.samples import dataset_of, generated, with_info
from tests.studies import codes, result_of, scores
from tui_eval._engine.scoring.estimates import pooled
from tui_eval.api import Predictions

WEAK = "logistic c=0.0001"
"""It ranks by x, but predicts little more than its training part's share of positives."""


def sites(count=8, size=40, seed=0):
    """Sites that differ widely in their share of positives, and in nothing else."""
    rng = np.random.default_rng(seed)
    site = np.arange(count * size) // size
    y = rng.random(len(site)) < np.linspace(0.15, 0.85, count)[site]
    return dataset_of(y + rng.normal(size=len(y)), y, classes=2, groups=site)


def wins(y, score, folds=0):
    """Positives by negatives: 1, ½ or 0 for a pair within one fold, and NaN for any other."""
    y, folds = y.astype(bool), np.broadcast_to(folds, y.shape)
    won = (np.sign(score[y][:, None] - score[~y]) + 1) / 2
    return np.where(folds[y][:, None] == folds[~y], won, np.nan)


def delong_error(won):
    return np.hypot(stats.sem(won.mean(axis=0)), stats.sem(won.mean(axis=1)))


@pytest.mark.slow
@pytest.mark.parametrize("evaluator", ["kfold", "loo", "kfold repeats=2"])
def test_with_groups_only_pairs_within_a_fold_count(evaluator):
    data = sites()
    result = result_of(data, WEAK, metrics="auc", evaluators=evaluator)
    expected = np.nanmean(wins(data.y, data.x[:, 0], data.info.groups))
    estimate = result.winner.estimate(result.select_by, "auc")
    assert estimate.value == pytest.approx(expected)
    assert 0.6 < estimate.low < expected < estimate.high < 0.9
    assert not codes(result) & {"pooled-auc", "not-applicable", "no-better-than-baseline"}


def test_the_note_gives_the_pooled_figure():
    result = result_of(sites(), WEAK, metrics="auc")
    held_out = result.selected.held_out.predictions
    across = roc_auc_score(held_out.truth, held_out.values[:, 1])
    assert across < 0.5
    assert f"{across:.2f}" in str(result.selected.final.metrics["auc"].note)


def test_in_time_order_only_pairs_within_a_block_count():
    data = with_info(sites(count=6), groups=None)
    result = result_of(data, WEAK, metrics="auc", evaluators="time-ordered folds=5")
    expected = np.nanmean(wins(data.y[40:], data.x[40:, 0], np.arange(200) // 40))
    assert scores(result) == pytest.approx([expected])
    assert result.baseline.estimate("time-ordered", "auc").value == 0.5


@pytest.mark.slow
@pytest.mark.parametrize("final", ["bias-corrected", "nested folds=8"])
def test_models_that_rank_alike_tie_and_keep_their_auc_in_the_final_estimate(final):
    data = sites()
    result = result_of(
        data, "logistic c=0.0001,0.001", metrics="auc", evaluators="kfold", final=final
    )
    expected = np.nanmean(wins(data.y, data.x[:, 0], data.info.groups))
    assert result.selected.final.metrics["auc"].value == pytest.approx(expected)
    assert [row.tied for row in result.candidates] == [True, True]


def test_groups_of_one_class_each_are_pooled_under_loo_with_a_warning():
    data = generated(classes=2)
    data = with_info(data, groups=data.y * 100 + np.arange(60) // 6)
    result = result_of(data, "lda", metrics="auc", evaluators="loo")
    held_out = result.selected.held_out.predictions
    assert scores(result) == pytest.approx([roc_auc_score(held_out.truth, held_out.values[:, 1])])
    assert "pooled-auc" in codes(result)


@pytest.mark.parametrize("classes", [2, 3])
def test_stratified_folds_stay_pooled(classes):
    result = result_of(generated(rows=90, classes=classes), "knn k=5", metrics="auc")
    held_out = result.selected.held_out.predictions
    values = held_out.values[:, 1] if classes == 2 else held_out.values
    estimate = result.winner.estimate("kfold", "auc")
    assert estimate.value == pytest.approx(roc_auc_score(held_out.truth, values, multi_class="ovr"))
    assert estimate.note is None


def test_on_test_rows_the_interval_is_delongs_on_the_logit_scale():
    test = generated(rows=80, classes=2, seed=1, noise=3)
    test = test.take(np.flatnonzero((test.y == 0) | (np.arange(80) < 40)))
    result = result_of(generated(classes=2), "knn k=5", metrics="auc", test=test)
    won = wins(test.y, result.selected.held_out.predictions.values[:, 1])
    area, t = won.mean(), stats.t.ppf(0.975, test.y.sum() - 1)
    margin = t * delong_error(won) / (area * (1 - area))
    found = result.selected.final.metrics["auc"]
    assert [found.low, found.high] == pytest.approx(expit(logit(area) + np.r_[-margin, margin]))


def test_with_one_site_a_fold_the_standard_error_is_that_of_the_sites_own_areas():
    rng = np.random.default_rng(0)
    y, site = np.arange(160) % 2, np.arange(160) // 20
    x = y + rng.normal(size=160)
    result = result_of(dataset_of(x, y, classes=2, groups=site), WEAK, metrics="auc")
    areas = [roc_auc_score(y[site == each], x[site == each]) for each in range(8)]
    area = np.mean(areas)
    margin = 1.2 * stats.t.ppf(0.975, 7) * stats.sem(areas) / (area * (1 - area))
    assert result.winner.estimate("kfold", "auc").low == pytest.approx(expit(logit(area) - margin))


def test_a_perfect_area_has_an_interval_that_counts_the_rarer_class():
    y = np.arange(60) < 12
    data = dataset_of(y + np.linspace(0, 0.1, 60), y, classes=2)
    found = result_of(data, "lda", metrics="auc", test=data).selected.final.metrics["auc"]
    expected = stats.binomtest(12, 12).proportion_ci(method="wilson")
    assert [found.low, found.high] == pytest.approx(list(expected))


@pytest.mark.parametrize("classes", [2, 4])
def test_resampled_scores_on_many_rows_are_close_to_ranking_each_resample_again(classes):
    data = generated(rows=2400, classes=classes, noise=3)
    held_out = result_of(data, "lda", evaluators="kfold folds=2").selected.held_out
    fast = pooled(held_out, AreaUnderCurve())
    weights = fast.split_set.resamples[:20]
    exact = AreaUnderCurve().scores(held_out.predictions, weights[:, fast.split_set.bins])
    assert np.abs(fast.weighted_scores(weights)[0] - exact).max() < 0.15 * exact.std()


def test_ranked_pairs_equal_a_count_of_every_pair_with_ties():
    rng = np.random.default_rng(0)
    y, strata, score = rng.integers(2, size=70), rng.integers(5, size=70), rng.integers(6, size=70)
    predictions = Predictions(truth=y, values=np.c_[-score, score] / 1, classes=2, positive=1)
    (right,), (pairs,) = AreaUnderCurve().ranked_pairs(predictions, strata)
    won = wins(y, score, strata)
    for code, axis in ((1, 1), (0, 0)):
        np.testing.assert_array_equal(right[y == code], np.nansum(won, axis=axis))
        np.testing.assert_array_equal(pairs[y == code], np.isfinite(won).sum(axis=axis))


def test_average_precision_stays_pooled_and_says_so():
    result = result_of(sites(), WEAK, metrics="pr-auc")
    held_out, found = result.selected.held_out.predictions, result.selected.final.metrics["pr-auc"]
    assert found.value == pytest.approx(
        average_precision_score(held_out.truth, held_out.values[:, 1])
    )
    assert "pooled" in found.note


def test_a_race_across_sites_keeps_the_model_that_ranks_best_within_them():
    # The race waits for 20 groups. Pooled, the weak model would rank worse than chance.
    options = {"metrics": "auc", "evaluators": "loo", "search": "race"}
    result = result_of(sites(count=30, size=20), WEAK, "knn k=1", **options)
    held_out = result.selected.held_out.predictions
    assert roc_auc_score(held_out.truth, held_out.values[:, 1]) < 0.5
    assert [row.status for row in result.candidates] == ["ok", "dropped"]
