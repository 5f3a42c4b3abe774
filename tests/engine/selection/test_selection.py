import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from tests.samples import dataset_of, generated
from tests.studies import codes, result_of, scores


def parabola():
    rng = np.random.default_rng(3)
    x = rng.uniform(-2, 2, 50)
    return dataset_of(x, x + 0.6 * x**2 + 0.12 * x**3 + rng.normal(0, 0.5, 50))


def loo_losses(dataset, degree):
    design = np.vander(dataset.x[:, 0], degree + 1)
    predicted = cross_val_predict(LinearRegression(), design, dataset.y, cv=LeaveOneOut())
    return (predicted - dataset.y) ** 2


@pytest.mark.slow
def test_ties_and_one_se_follow_the_per_row_losses():
    dataset = parabola()
    losses = np.array([loo_losses(dataset, degree) for degree in range(1, 6)])
    means = losses.mean(axis=1)
    best = means.argmin()
    differences = losses - losses[best]
    margins = 1.2 * stats.t.ppf(1 - 0.05 / 4, 49) * stats.sem(differences, axis=1)
    result = result_of(dataset, "polynomial degree=1..5", evaluators="loo", rule="one-se")
    tied = [row.tied for row in result.candidates]
    assert tied == (differences.mean(axis=1) <= margins).tolist()
    assert not all(tied)
    assert result.selected.index == np.argmax(means <= means[best] + stats.sem(losses[best]))
    assert result.selected.index != best


@pytest.mark.slow
def test_one_se_looks_the_right_way_where_higher_is_better():
    dataset = generated(rows=120, classes=2)
    winners = [
        result_of(dataset, "knn k=1,5,15,45,105", metrics=metric, rule="one-se").selected.index
        for metric in ("error", "accuracy")
    ]
    assert winners[0] == winners[1] < 4


@pytest.mark.slow
@pytest.mark.parametrize("grid", ["2,5,9", "9,5,2", "5,2,9"])
def test_equal_scores_go_to_the_simpler_whatever_the_order(grid):
    x = np.repeat([0.0, 1.0, 2.0], 10)
    result = result_of(dataset_of(x, x), f"tree depth={grid}")
    assert len(set(scores(result))) == 1
    assert result.winner.params["depth"] == 2
    assert "grid-edge" not in codes(result)


def test_equal_scores_across_families_go_to_fewer_degrees_of_freedom():
    x = np.r_[np.linspace(-2, -1, 15), np.linspace(1, 2, 15)]
    result = result_of(dataset_of(x, x > 0, classes=2), "lda", "logistic c=0.1")
    assert scores(result) == [0, 0]
    assert result.winner.family == "logistic"


def test_under_a_criterion_only_the_winner_is_marked():
    result = result_of(parabola(), "polynomial degree=1..5", criteria="bic", select_by="bic")
    assert [row.index for row in result.candidates if row.tied] == [np.argmin(scores(result))]


def test_ties_without_per_row_losses_use_paired_resamples():
    result = result_of(generated(rows=200, classes=2), "logistic c=1,1.1", "knn k=1", metrics="auc")
    assert [row.tied for row in result.candidates] == [True, True, False]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "model", "options", "warns"),
    [
        ("grid-edge", "ridge alpha=100,1000,10000", {}, True),
        ("grid-edge", "knn k=1,4,50", {}, False),
        ("no-better-than-baseline", "spy", {}, True),
        ("no-better-than-baseline", "linear", {}, False),
        ("memoriser", "knn k=1,5", {"evaluators": "bootstrap-632 samples=10"}, True),
        ("memoriser", "knn k=1,5", {"evaluators": "bootstrap-632plus samples=10"}, False),
        ("memoriser", "linear", {"evaluators": "resubstitution"}, True),
    ],
)
def test_warnings_appear_only_where_they_hold(code, model, options, warns):
    assert (code in codes(result_of(generated(), model, final="none", **options))) == warns


def test_a_tuned_threshold_shows_both_rates_and_is_not_held_to_the_baselines_error():
    result = result_of(generated(classes=2, noise=4), "lda", threshold="sensitivity=1")
    assert list(result.selected.final.metrics) == ["error", "sensitivity", "specificity"]
    assert "no-better-than-baseline" not in codes(result)


def test_separable_classes_warn_that_the_fit_did_not_converge():
    assert "not-converged" in codes(result_of(generated(classes=2, noise=0), "logistic c=inf"))
