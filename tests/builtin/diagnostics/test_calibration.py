import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import logit
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint
from tui_eval_builtin.diagnostics.recalibration import logistic_intercept, logistic_slope

import tui_eval
from tests.diagnosing import column, diagnosed, ends, finding_of
from tests.samples import dataset_of, generated
from tests.studies import codes
from tui_eval.api import Split


def first_term(fit):
    return [fit.params[0], *fit.conf_int()[0]]


def with_fold_intercepts(values, folds):
    return np.column_stack([values, np.eye(folds.max() + 1)[folds]])


def calibrated(dataset, model, **options):
    result, found = diagnosed(dataset, model, "calibration", **options)
    return result.selected.held_out, found.finding


def test_two_classes_agree_with_statsmodels_and_scikit_learn():
    held_out, finding = calibrated(generated(300, classes=2, noise=3), "logistic c=0.01")
    y, p = held_out.predictions.truth, held_out.predictions.values[:, 1]
    slope = sm.Logit(y, with_fold_intercepts(logit(p), held_out.folds)).fit(disp=0)
    intercept = sm.GLM(y, np.ones(300), sm.families.Binomial(), offset=logit(p)).fit(tol=1e-12)
    assert ends(finding.values["slope"]) == pytest.approx(first_term(slope))
    assert ends(finding.values["intercept"]) == pytest.approx(first_term(intercept), abs=1e-6)
    observed, predicted = calibration_curve(y, p, n_bins=10, strategy="quantile")
    assert column(finding, "observed") == pytest.approx(observed)
    assert column(finding, "predicted") == pytest.approx(predicted)
    low, high = proportion_confint(observed * 30, 30, method="wilson")
    assert column(finding, "low") + column(finding, "high") == pytest.approx([*low, *high])
    assert "timid" in finding.summary


def test_a_numeric_target_agrees_with_least_squares():
    held_out, finding = calibrated(generated(100), "ridge alpha=50")
    y, predicted = held_out.predictions.truth, held_out.predictions.values
    slope = sm.OLS(y, with_fold_intercepts(predicted, held_out.folds)).fit()
    intercept = sm.OLS(y - predicted, np.ones(100)).fit()
    assert ends(finding.values["slope"]) == pytest.approx(first_term(slope))
    assert ends(finding.values["intercept"]) == pytest.approx(first_term(intercept))
    assert column(finding, "rows") == [10] * 10


@pytest.mark.parametrize(("classes", "model"), [(0, "ridge alpha=9"), (2, "logistic c=1")])
def test_intervals_count_groups(classes, model):
    groups = np.arange(300) // 10
    held_out, finding = calibrated(generated(300, classes=classes, noise=3, groups=groups), model)
    y, values = held_out.predictions.truth, held_out.predictions.values
    design = with_fold_intercepts(logit(values[:, 1]) if classes else values, held_out.folds)
    peer = sm.GLM(y, design, sm.families.Binomial() if classes else None).fit(
        tol=1e-12, cov_type="cluster", cov_kwds={"groups": groups, "use_correction": False}
    )
    margin = 2.045229642 * peer.bse[0] * (30 / 29) ** 0.5  # t on 29 degrees of freedom
    expected = peer.params[0] + margin * np.array([0, -1, 1])
    assert ends(finding.values["slope"]) == pytest.approx(expected, rel=1e-5)
    assert "30 groups" in finding.notes[0]


def test_sites_that_differ_do_not_drag_the_slope_down():
    rng, sites = np.random.default_rng(0), np.arange(2000) // 500
    x = rng.normal(size=2000)
    data = dataset_of(x, 0.5 * x + 4.0 * sites + 0.2 * rng.normal(size=2000))
    splits = [Split(test=np.flatnonzero(sites == site)) for site in range(4)]
    held_out, finding = calibrated(data, "linear", splits=splits)
    assert np.polyfit(held_out.predictions.values, data.y, 1)[0] < 0
    assert finding.values["slope"].value > 0.7


def test_more_classes_go_each_against_the_rest():
    data, test = (generated(200, classes=3, noise=2, seed=seed) for seed in (0, 1))
    held_out, finding = calibrated(data, "lda", test=test)
    for code in range(3):
        design = np.column_stack([logit(held_out.predictions.values[:, code]), np.ones(200)])
        peer = sm.Logit(test.y == code, design).fit(disp=0)
        assert ends(finding.values[f"slope (c{code})"]) == pytest.approx(first_term(peer))
    assert finding.notes[0] == "From 200 test rows."
    assert not any("by construction" in note for note in finding.notes)


@pytest.mark.parametrize(
    ("scale", "shift", "said"), [(1, 9, "too low"), (1, -9, "too high"), (-1, 0, "the wrong way")]
)
def test_the_summary_says_how_test_rows_differ(scale, shift, said):
    new = generated(seed=1)
    test = dataset_of(new.x, scale * new.y + shift)
    assert said in finding_of(generated(), "linear", "calibration", test=test).summary


def test_leave_one_out_pools_its_folds_and_warns():
    result, found = diagnosed(generated(), "linear", "calibration", evaluators="loo")
    predictions = result.selected.held_out.predictions
    slope = np.polyfit(predictions.values, predictions.truth, 1)[0]
    assert found.finding.values["slope"].value == pytest.approx(slope)
    assert "pooled-calibration" in codes(result)
    assert any("by construction" in note for note in found.finding.notes)


@pytest.mark.parametrize(
    ("data", "model", "reason"),
    [
        (generated(), "lasso alpha=1e9", "the predictions do not vary"),
        (generated(classes=2, noise=0), "logistic c=9", "the predictions separate the classes"),
    ],
)
def test_a_slope_that_does_not_exist_says_why(data, model, reason):
    slope = finding_of(data, model, "calibration").values["slope"]
    assert (slope.value, slope.note) == (None, reason)


def test_certain_predictions_still_give_a_slope():
    finding = finding_of(generated(200, classes=2, noise=3), "knn k=1", "calibration")
    assert finding.values["slope"].high < 0.5
    assert any("exactly 0 or 1" in note for note in finding.notes)


@pytest.mark.parametrize("seed", range(8))
def test_the_regressions_converge_however_extreme_the_predictions(seed):
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=200)
    events = rng.random(200) < 1 / (1 + np.exp(-truth))
    log_odds = truth * 10 ** rng.uniform(-2, 2) + rng.uniform(-20, 20)
    slope = logistic_slope(events, log_odds, np.zeros(200, int), None, 0.95)
    peer = sm.Logit(events, np.column_stack([log_odds - log_odds.mean(), np.ones(200)])).fit(disp=0)
    assert ends(slope) == pytest.approx(first_term(peer), rel=1e-5)
    shifted = log_odds + logistic_intercept(events, log_odds, None, 0.95).value
    assert (1 / (1 + np.exp(-shifted))).sum() == pytest.approx(events.sum())


@pytest.mark.parametrize("rows", [1, 2])
def test_too_few_rows_for_an_interval_claim_nothing(rows):
    test = dataset_of(np.eye(3)[:rows], [9, -9][:rows])
    summary = finding_of(generated(), "linear", "calibration", test=test).summary
    assert "nan" not in summary
    assert "predictions are too" not in summary


def test_rounding_errors_of_an_exact_fit_are_no_miscalibration():
    for seed in range(4):
        summary = finding_of(generated(noise=0, seed=seed), "linear", "calibration").summary
        assert summary.startswith("Predictions are not clearly") and summary.endswith("is ideal.")


def test_predictions_that_are_too_low_on_shuffled_rows_are_said_to_be():
    finding = finding_of(generated(200), "spy shift=-2", "calibration")
    assert finding.values["intercept"].value == pytest.approx(2, abs=0.05)
    assert "predictions are too low" in finding.summary
    assert not any("by construction" in note for note in finding.notes)


@pytest.mark.filterwarnings("ignore")
def test_a_scored_column_is_advised_nothing_that_needs_a_model():
    rng = np.random.default_rng(0)
    x = rng.normal(size=200)
    frame = pd.DataFrame({"y": rng.random(200) < 0.4, "p": 1 / (1 + np.exp(-4 * x))})
    scored = tui_eval.score(frame, target="y", predictions="p", cost="miss=5,false-alarm=1")
    advice = {each["code"]: each["message"] for each in scored.to_dict()["warnings"]}
    assert "step" not in advice["miscalibrated"]
    assert "features" not in advice["no-better-than-baseline"]
