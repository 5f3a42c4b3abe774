from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tests.samples import dataset_of, generated
from tests.spies import fitted
from tests.studies import result_of
from tui_eval._core.models.pipeline import unpack
from tui_eval.api import inner_folds


def skewed(rows=60, noise=0.7, seed=0, columns=2):
    dataset = generated(rows=rows, columns=columns, noise=4 * noise, seed=seed)
    return dataset_of(dataset.x, np.exp(dataset.y / 4))


@pytest.mark.parametrize("steps", ["log-target", "log-target | select size=2 | clip"])
def test_a_linear_family_is_smeared_by_its_training_residuals(steps):
    dataset = skewed()
    x, y = dataset.x, dataset.y
    logs = LinearRegression().fit(x, np.log(y)).predict(x)
    expected = np.exp(logs) * np.mean(y / np.exp(logs))
    assert fitted(f"{steps} | linear", dataset)[2](x) == pytest.approx(expected)


@pytest.mark.slow
def test_a_model_with_no_training_residual_is_still_right_on_average():
    new = skewed(rows=20_000, seed=1)
    predicted = fitted("log-target | knn k=5 scale=false", skewed(rows=4_000))[2](new.x)
    # Without a factor it is exp(−0.7²/2 × 4/5), or 18% too low.
    assert predicted.mean() == pytest.approx(new.y.mean(), rel=0.06)


def test_a_linear_fit_that_passes_through_every_row_is_not_smeared_by_its_residuals():
    model, rows, _ = fitted("log-target | linear", skewed(rows=30, columns=50))
    train, test = inner_folds(replace(rows, y=np.log(rows.y)), 4)[-1]
    peer = make_pipeline(StandardScaler(), LinearRegression())
    logs = peer.fit(rows.x[train], np.log(rows.y[train])).predict(rows.x[test])
    expected = rows.y[test].sum() / np.exp(logs).sum()
    assert unpack(model, rows).steps[0].factor == pytest.approx(expected)


def test_a_cap_keeps_one_wild_row_from_an_enormous_prediction():
    x = np.arange(10.0)
    predict = fitted("log-target cap=true | linear", dataset_of(x, np.exp(x)))[2]
    assert predict([[3], [50]]) == pytest.approx(np.exp([3, 9]))


def test_the_likelihood_behind_log_target_is_that_of_the_target_itself():
    dataset = skewed()
    logs = LinearRegression().fit(dataset.x, np.log(dataset.y)).predict(dataset.x)
    density = stats.lognorm(s=np.std(np.log(dataset.y) - logs), scale=np.exp(logs))
    result = result_of(dataset, "log-target | linear", criteria="aic", final="none")
    expected = -2 * density.logpdf(dataset.y).sum() + 2 * 4
    assert result.candidates[0].criteria["aic"].value == pytest.approx(expected)


def test_scores_of_two_classes_get_platts_sigmoid_as_in_scikit_learn():
    dataset = generated(rows=120, classes=2, noise=2)
    _, rows, predict = fitted("calibrate | svm c=1 gamma=0.3", dataset)
    svm = make_pipeline(StandardScaler(), SVC(gamma=0.3))
    peer = CalibratedClassifierCV(svm, cv=inner_folds(rows, 5), ensemble=False)
    expected = peer.fit(dataset.x, dataset.y).predict_proba(dataset.x)
    assert predict(dataset.x) == pytest.approx(expected, abs=0.01)


def test_the_temperature_undoes_the_overconfidence_of_copied_columns():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=3_000)
    x = y + rng.normal(size=3_000)
    truth = softmax(stats.norm.logpdf(x[:, np.newaxis], np.arange(3)), axis=1)
    dataset = dataset_of(np.tile(x[:, np.newaxis], 4), y, classes=3)
    model, rows, predict = fitted("calibrate | naive-bayes", dataset)
    assert unpack(model, rows).steps[0].slope == pytest.approx(1 / 4, rel=0.1)
    assert np.abs(predict(dataset.x) - truth).mean() < 0.02


def test_votes_of_none_or_all_become_the_rates_seen_on_inner_folds():
    train, new = (generated(rows=1_500, classes=2, noise=2, seed=seed) for seed in (0, 1))
    positive = fitted("calibrate | knn k=1", train)[2](new.x)[:, 1]
    called = positive > 0.5
    assert positive[called].mean() == pytest.approx(new.y[called].mean(), abs=0.05)


def test_a_large_table_calibrates_on_fewer_folds():
    model, rows, _ = fitted("calibrate | lda", generated(rows=26_000, classes=2))
    assert unpack(model, rows).steps[0].folds_fitted == 1
