import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from tests.samples import dataset_of, generated, with_info
from tests.studies import catalogue, result_of, scores
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._engine.scoring.differences import paired_differences
from tui_eval._engine.scoring.estimates import pooled
from tui_eval._host.specs import build_method
from tui_eval._report.result_json import from_document, to_document
from tui_eval._report.spreadsheet import result_columns
from tui_eval._report.terminal import result_text
from tui_eval.api import Predictions

KS = (1, 4, 12, 40)
MODEL = "knn k=1,4,12,40 scale=false"


def ends(difference):
    return [difference.value, difference.low, difference.high]


@pytest.fixture(scope="module")
def losses():
    data = generated()
    models = map(KNeighborsRegressor, KS)
    predicted = [cross_val_predict(model, data.x, data.y, cv=LeaveOneOut()) for model in models]
    return (np.array(predicted) - data.y) ** 2


def interval(gaps, factor=1.2, tails=6):
    margin = factor * stats.t.isf(0.05 / tails, len(gaps) - 1) * stats.sem(gaps)
    return gaps.mean() + np.array([0, -margin, margin])


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["mse", "rmse"])
def test_differences_are_paired_t_intervals_on_the_metrics_scale(losses, metric):
    result = result_of(generated(), MODEL, evaluators="loo", metrics=metric)
    own, scale = losses[result.selected.index], np.sqrt if metric == "rmse" else np.asarray
    assert result.winner.difference is None
    for row in result.candidates:
        if row is not result.winner:
            expected = scale(own.mean() + interval(losses[row.index] - own)) - scale(own.mean())
            assert ends(row.difference) == pytest.approx(expected)
            assert row.tied == (expected[1] <= 0)
    assert {row.tied for row in result.candidates} == {True, False}


def test_the_baseline_has_a_difference_too_at_the_candidates_level(losses):
    result, y = result_of(generated(), MODEL, evaluators="loo"), generated().y
    gaps = (y - y.mean()) ** 2 - losses[result.selected.index]
    assert ends(result.baseline.difference) == pytest.approx(interval(gaps))
    assert not result.baseline.tied


@pytest.mark.slow
def test_under_one_se_differences_are_from_the_winner_and_ties_from_the_best():
    data = generated(noise=3)
    best, simple = (result_of(data, "knn k=1..40", rule=rule) for rule in ("best", "one-se"))
    assert simple.selected.index != best.selected.index
    assert simple.candidates[best.selected.index].difference.value < 0
    assert [row.tied for row in simple.candidates] == [
        row.tied or row.index == simple.selected.index for row in best.candidates
    ]


def test_accuracy_mirrors_error():
    data = generated(classes=2)
    error, accuracy = (
        result_of(data, "lda", "tree depth=1", metrics=m) for m in ("error", "accuracy")
    )
    value, low, high = ends(error.candidates[1].difference)
    assert ends(accuracy.candidates[1].difference) == pytest.approx([-value, -high, -low])
    assert accuracy.candidates[1].tied == error.candidates[1].tied


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["auc", "f1", "sensitivity", "log-loss"])
@pytest.mark.parametrize("evaluator", ["kfold repeats=2", "holdout repeats=3", "time-ordered"])
def test_a_difference_is_that_of_the_table_and_lies_in_its_interval(metric, evaluator):
    data = generated(rows=90, classes=3 if metric == "f1" else 2, noise=2)
    result = result_of(data, "lda", "knn k=1", metrics=metric, evaluators=evaluator, final="none")
    winner = result.selected.index
    value, low, high = ends(result.candidates[1 - winner].difference)
    assert value == pytest.approx(scores(result)[1 - winner] - scores(result)[winner])
    assert low < value < high


@pytest.mark.slow
def test_groups_of_copies_count_once():
    data = with_info(generated(), groups=np.arange(60))
    copies = data.take(np.repeat(np.arange(60), 4))
    once, four = (
        result_of(each, "spy shift=0,1", evaluators="loo").candidates[1] for each in (data, copies)
    )
    assert ends(four.difference) == pytest.approx(ends(once.difference))


def test_there_is_no_difference_for_a_failed_candidate_or_under_a_criterion():
    result = result_of(generated(), "linear", "faulty fault=raise", "spy")
    assert [row.difference is None for row in result.candidates] == [True, True, False]
    result = result_of(
        generated(), "ridge alpha=1,9", criteria="bic", select_by="bic", final="none"
    )
    assert [row.difference for row in result.candidates] == [None, None]


def test_a_difference_reaches_the_json_the_table_and_the_text():
    result = result_of(generated(), "linear", "spy")
    value, low, high = ends(result.candidates[1].difference)
    assert ends(from_document(to_document(result)).candidates[1].difference) == [value, low, high]
    columns = dict(result_columns(result))
    assert [columns[f"difference{end}"][1] for end in ("", ".low", ".high")] == [value, low, high]
    winners = result.winner.estimate("kfold", "mse").value
    behind = [(winners + end) ** 0.5 - winners**0.5 for end in (low, high)]
    assert f"{behind[0]:.2f} to {behind[1]:.2f}" in result_text(result)


def test_candidates_that_the_race_dropped_still_count_as_comparisons():
    models = ("spy shift=0,0.01", "spy shift=50,60")
    raced, full = (result_of(generated(), *models, search=search) for search in ("race", "grid"))
    assert len(raced.dropped) == 2
    rival = 1 - full.selected.index
    assert ends(raced.candidates[rival].difference) == ends(full.candidates[rival].difference)


def against_a_column_with_huge_errors(wild, metric="mse", groups=None):
    """The difference of a column with three times the winner's errors, and so many wild rows."""
    y, noise = np.random.default_rng(0).normal(size=(2, 200))
    errors = noise / 10, np.where(np.arange(200) < wild, 1e4, 3 * noise / 10)
    winner, other = (
        pooled(
            PredictionSet(
                predictions=Predictions(truth=y, values=y + each),
                output="labels",
                source="test",
                positions=np.arange(200),
                folds=np.zeros(200, np.intp),
                groups=groups,
            ),
            build_method(metric, "metric", catalogue()).instance,
        )
        for each in errors
    )
    return paired_differences(other, winner, tail=0.025, inflation=1)[0]


@pytest.mark.parametrize("metric", ["mse", "rmse", "mae", "r2"])
@pytest.mark.parametrize("wild", [0, 1])
def test_one_huge_loss_does_not_hide_a_difference(metric, wild):
    found = against_a_column_with_huge_errors(wild, metric)
    assert found.is_worse(higher_is_better=metric == "r2")
    assert found.low < found.value < found.high


def test_one_group_of_huge_losses_does_not_hide_a_difference():
    assert against_a_column_with_huge_errors(5, groups=np.arange(200) // 5).low > 0


def test_capped_differences_of_equally_good_models_seldom_leave_out_zero():
    rng, metric = np.random.default_rng(0), build_method("mse", "metric", catalogue()).instance
    rows, folds = np.arange(50), np.zeros(50, np.intp)

    def heavy_tailed():
        predictions = Predictions(truth=np.zeros(50), values=rng.standard_t(2, 50))
        common = {"output": "labels", "source": "test", "groups": None}
        return pooled(
            PredictionSet(predictions=predictions, positions=rows, folds=folds, **common), metric
        )

    found = [
        paired_differences(heavy_tailed(), heavy_tailed(), tail=0.025, inflation=1)[0]
        for _ in range(300)
    ]
    assert np.mean([each.low <= 0 <= each.high for each in found]) >= 0.93


def test_one_that_is_worse_than_a_clearly_beaten_baseline_is_not_tied():
    """Eight groups are too few to tell that the polynomial's loss in one of them is no fluke."""
    x, noise = np.random.default_rng(0).normal(size=(2, 160))
    data = with_info(dataset_of(x[:, np.newaxis], x + noise / 2), groups=np.arange(160) // 20)
    result = result_of(data, "polynomial degree=1,2,20", final="none")
    wild = result.candidates[2]
    assert wild.difference.value > result.baseline.difference.value
    assert wild.difference.low < 0 < result.baseline.difference.low
    assert [row.tied for row in result.candidates] == [True, True, False]
