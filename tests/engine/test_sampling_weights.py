"""Scores, intervals, choices and diagnostics under a study's weights."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics as peer

from tests.diagnosing import column, ends, finding_of
from tests.samples import dataset_of, generated, with_info
from tests.studies import result_of, scores
from tui_eval._core.scores.losses import summarise_losses
from tui_eval._core.scores.prediction_intervals import PredictionIntervals
from tui_eval._core.scores.weights import scaled_weights
from tui_eval._core.study.study import Compute, Study
from tui_eval._core.support.errors import InputError
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import load_plugins
from tui_eval.api import (
    Diagnostic,
    Estimate,
    Finding,
    KFold,
    Metric,
    SimpleEvaluator,
    Split,
    effective_size,
)

ROWS = 120
WEIGHTS = scaled_weights(np.random.default_rng(1).lognormal(size=ROWS))
QUIET = {"diagnostics": ("none",)}


def weighted(classes=0):
    return with_info(generated(ROWS, classes=classes, noise=2), weights=WEIGHTS)


def two_strata(rows=200):
    """Heavy rows are 10 and light ones 0, and the features are noise."""
    heavy, rng = np.arange(rows) % 2 == 0, np.random.default_rng(0)
    dataset = dataset_of(rng.normal(size=rows), 10.0 * heavy + rng.normal(size=rows))
    return with_info(dataset, weights=np.where(heavy, 1.9, 0.1))


def test_scaling_all_weights_changes_no_bit():
    weights = np.random.default_rng(0).lognormal(size=500)
    for factor in (1000, 1 / 3, 1e300, 1e-300):
        assert (scaled_weights(weights * factor) == scaled_weights(weights)).all()
    assert scaled_weights(np.full(5, 7.0)) is None


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        (0, {"mse": peer.mean_squared_error, "mae": peer.mean_absolute_error, "r2": peer.r2_score}),
        (2, {"auc": peer.roc_auc_score, "pr-auc": peer.average_precision_score}),
        (2, {"log-loss": peer.log_loss, "brier": peer.brier_score_loss}),
    ],
)
def test_held_out_scores_are_those_of_scikit_learn(classes, expected):
    model = "logistic c=1" if classes else "linear"
    result = result_of(weighted(classes), model, metrics=tuple(expected), **QUIET)
    held_out = result.selected.held_out.predictions
    values = held_out.values[:, 1] if classes else held_out.values
    for name, score in expected.items():
        ours = result.selected.final.metrics[name]
        assert ours.value == pytest.approx(score(held_out.truth, values, sample_weight=WEIGHTS))
        assert ours.low < ours.value < ours.high


def test_labels_are_scored_and_counted_by_weight():
    expected = {
        "accuracy": peer.accuracy_score,
        "f1": peer.f1_score,
        "sensitivity": peer.recall_score,
    }
    result = result_of(weighted(2), "logistic c=1", metrics=tuple(expected), **QUIET)
    held_out = result.selected.held_out.predictions
    pair = held_out.truth, held_out.labels
    for name, score in expected.items():
        ours = result.selected.final.metrics[name].value
        assert ours == pytest.approx(score(*pair, sample_weight=WEIGHTS))
    matrix = peer.confusion_matrix(*pair, sample_weight=WEIGHTS)
    assert_allclose(result.selected.confusion.counts, matrix)


@pytest.mark.parametrize("units", [None, np.arange(ROWS) // 4])
def test_a_mean_has_the_standard_error_of_the_jackknife(units):
    losses = np.random.default_rng(0).chisquare(1, ROWS)
    codes = np.arange(ROWS) if units is None else units
    without = [np.average(losses[codes != c], weights=WEIGHTS[codes != c]) for c in set(codes)]
    summary = summarise_losses(losses[None], units, weights=WEIGHTS)
    assert summary.standard_error[0] == pytest.approx(np.std(without) * (len(without) - 1) ** 0.5)
    totals = np.bincount(codes, WEIGHTS)
    assert summary.units == pytest.approx(totals.sum() ** 2 / np.square(totals).sum())


def test_a_rate_with_no_mistake_has_wilsons_interval_on_the_effective_size():
    y = np.arange(ROWS) % 2
    dataset = with_info(dataset_of(y, y, 2), weights=WEIGHTS)
    result = result_of(dataset, "tree depth=1", metrics="error", test=dataset, **QUIET)
    z = 1.959964**2
    assert result.selected.final.metrics["error"].high == pytest.approx(
        z / (effective_size(WEIGHTS) + z)
    )


@pytest.mark.parametrize("evaluator", ["bootstrap-oob", "bootstrap-632plus", "bootstrap-optimism"])
@pytest.mark.parametrize("metric", ["mse", "mae"])
def test_a_bootstrap_scores_as_it_does_repeated_rows(evaluator, metric):
    counts, rng = np.resize([1, 4, 2], 30), np.random.default_rng(0)
    dataset, origins = generated(30), np.repeat(np.arange(30), counts)
    samples = [np.bincount(rng.integers(30, size=30), minlength=30) for _ in range(12)]

    def score(dataset, rows):
        splits = [Split(train=np.repeat(np.arange(len(rows)), own[rows])) for own in samples]
        options = {"evaluators": evaluator, "metrics": metric, "final": "none", **QUIET}
        return scores(result_of(dataset, "linear", splits=splits, **options))

    by_weight = score(with_info(dataset, weights=counts / counts.mean()), np.arange(30))
    assert by_weight == pytest.approx(
        score(dataset_of(dataset.x[origins], dataset.y[origins]), origins)
    )


def test_the_baseline_is_the_weighted_mean():
    dataset = two_strata()
    mean = np.average(dataset.y, weights=dataset.info.weights)
    variance = np.average((dataset.y - mean) ** 2, weights=dataset.info.weights)
    result = result_of(dataset, "linear", **QUIET)
    assert result.baseline.estimate("kfold", "mse").value == pytest.approx(variance)


@pytest.mark.parametrize("final", ["bias-corrected", "nested folds=3", "holdout"])
def test_the_race_and_the_final_estimate_go_by_weight(final):
    """By weight, predicting 9.5 costs about 6 and 0.5 about 87. Unweighted, both cost 46."""
    result = result_of(two_strata(), "spy shift=-9,0", search="race", final=final, **QUIET)
    assert result.winner.params["shift"] == 0
    assert 3 < result.selected.final.metrics["mse"].value < 9


def test_a_blend_is_learnt_by_weight():
    """The best constant is 9.5, where it would be 5 with no weights."""
    result = result_of(two_strata(), "spy shift=-5,1", "blend", **QUIET)
    assert dict(result.candidates[-1].members)[1] == pytest.approx(5 / 6, abs=0.07)


def test_a_difference_is_the_weighted_mean_of_the_paired_losses():
    result = result_of(weighted(), "ridge alpha=1,300", **QUIET)
    best, other = scores(result)
    assert result.candidates[1].difference.value == pytest.approx(other - best)


def test_a_threshold_is_tuned_to_the_weighted_sensitivity():
    result = result_of(weighted(2), "logistic c=1", threshold="sensitivity=0.8", **QUIET)
    held_out = result.selected.held_out.predictions
    risks, weights = held_out.values[held_out.truth == 1, 1], WEIGHTS[held_out.truth == 1]
    threshold = result.winner.threshold
    assert np.average(risks > threshold, weights=weights) < 0.8
    assert np.average(risks >= threshold, weights=weights) >= 0.8


def test_criteria_count_the_effective_number_of_rows():
    from sklearn.linear_model import LinearRegression

    dataset, size = weighted(), round(WEIGHTS.sum() ** 2 / np.square(WEIGHTS).sum())
    fitted = LinearRegression().fit(dataset.x, dataset.y, WEIGHTS).predict(dataset.x)
    error = peer.mean_squared_error(dataset.y, fitted, sample_weight=WEIGHTS)
    criteria = result_of(
        dataset, "linear", criteria=("aic", "gcv"), final="none", **QUIET
    ).winner.criteria
    assert criteria["aic"].value == pytest.approx(size * (np.log(2 * np.pi * error) + 1) + 10)
    assert criteria["gcv"].value == pytest.approx(error / (1 - 4 / size) ** 2)


def test_prediction_intervals_cover_their_share_of_the_weight():
    rng = np.random.default_rng(0)
    weights = scaled_weights(rng.lognormal(size=8000))
    dataset = with_info(
        dataset_of(np.zeros(8000), rng.normal(size=8000) * weights), weights=weights
    )
    intervals = PredictionIntervals.of(dataset.paired(np.s_[:], rng.normal(size=8000) / 100, None))
    low, high = intervals.around(rng.normal(size=8000) / 100, 0.8)
    covered = (low <= dataset.y) & (dataset.y <= high)
    assert np.average(covered, weights=weights) == pytest.approx(0.8, abs=0.03)


def test_coefficients_have_the_errors_of_leaving_out_each_row():
    """HC3 is the sum of the squared changes."""
    from scipy.stats import t

    dataset = weighted()
    design, roots = np.c_[np.ones(ROWS), dataset.x], np.sqrt(WEIGHTS)

    def fit(rows):
        return np.linalg.lstsq((design * roots[:, None])[rows], (dataset.y * roots)[rows])[0]

    whole = fit(np.s_[:])
    errors = np.linalg.norm([fit(np.arange(ROWS) != row) - whole for row in range(ROWS)], axis=0)
    finding = finding_of(dataset, "linear", "coefficients")
    assert_allclose(column(finding, "value"), whole)
    margins = t.ppf(0.975, effective_size(WEIGHTS) - 1) * errors
    assert_allclose(column(finding, "high"), whole + margins, rtol=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
def test_odds_have_the_errors_of_a_newton_step_without_each_row(classes):
    from scipy.stats import t
    from sklearn.linear_model import LogisticRegression

    dataset = weighted(classes)
    model = LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-10)
    chances = model.fit(dataset.x, dataset.y, WEIGHTS).predict_proba(dataset.x)[:, 1:]
    truth = np.eye(classes)[dataset.y, 1:]
    rows = list(zip(WEIGHTS, np.c_[np.ones(ROWS), dataset.x], chances, truth, strict=True))
    hessians = [w * np.kron(np.diag(p) - np.outer(p, p), np.outer(x, x)) for w, x, p, _ in rows]
    gradients = [w * np.kron(y - p, x) for w, x, p, y in rows]
    steps = np.linalg.solve(sum(hessians) - np.array(hessians), np.array(gradients)[..., None])
    margins = t.ppf(0.975, effective_size(WEIGHTS) - 1) * np.linalg.norm(steps[..., 0], axis=0)
    finding = finding_of(dataset, "logistic c=inf", "coefficients")
    assert_allclose(np.subtract(column(finding, "high"), column(finding, "value")), margins, 1e-4)


@pytest.mark.parametrize(
    ("classes", "diagnostic", "names"),
    [
        (0, "calibration", ()),
        (2, "calibration", ()),
        (2, "decision-curve", ("model", "all")),
        (0, "effects column=x0 points=200", ("value",)),
    ],
)
def test_diagnostics_find_what_they_do_in_repeated_rows(classes, diagnostic, names):
    counts = np.resize([1, 4, 2], ROWS)
    train, test = (
        generated(ROWS, classes=classes, seed=1),
        generated(ROWS, classes=classes, noise=2),
    )
    origins = np.repeat(np.arange(ROWS), counts)
    tests = (
        with_info(test, weights=counts / counts.mean()),
        dataset_of(test.x[origins], test.y[origins], classes),
    )
    model = "logistic c=1" if classes else "linear"
    ours, theirs = (finding_of(train, model, diagnostic, test=each) for each in tests)
    assert names or ours.values
    for name, estimate in ours.values.items():
        assert estimate.value == pytest.approx(theirs.values[name].value)
        # Copies would pass for new rows.
        assert np.ptp(ends(estimate)) > np.ptp(ends(theirs.values[name]))
    for name in names:
        assert_allclose(column(ours, name), column(theirs, name), atol=1e-12)


@dataclass(frozen=True, kw_only=True)
class Worst(Metric):
    """The largest error."""

    def scores(self, predictions, weights=None):
        return np.abs(predictions.values - predictions.truth).max(axis=-1)


@dataclass(frozen=True, kw_only=True)
class Cubed(Metric):
    """The mean cubed error."""

    def losses(self, predictions):
        return np.abs(predictions.values - predictions.truth) ** 3


@dataclass(frozen=True, kw_only=True)
class Tallying(SimpleEvaluator):
    """The mean of the folds' scores."""

    def resampling(self):
        return KFold(3)

    def measure(self, fit, metric):
        return float(metric.scores(fit.held_out))

    def summarise(self, measures, confidence):
        return Estimate(np.mean(measures))


@dataclass(frozen=True, kw_only=True)
class Bias(Diagnostic):
    """Is it too high?"""

    by_default = True

    def diagnose(self, context):
        predictions = context.held_out.predictions
        return Finding(values={"bias": Estimate(np.mean(predictions.values - predictions.truth))})


def plan_with_plugins(**options):
    catalogue = load_plugins()
    classes = {"metric": (Worst, Cubed), "evaluator": (Tallying,), "diagnostic": (Bias,)}
    own = [(kind, cls.__name__.lower(), cls) for kind, each in classes.items() for cls in each]
    catalogue.merge(own, origin="old", version="")
    return make_plan(weighted(), Study(models=("linear",), **options), catalogue)


@pytest.mark.parametrize(
    ("option", "name"), [("metrics", "worst"), ("evaluators", "tallying"), ("diagnostics", "bias")]
)
def test_a_plugin_that_would_ignore_the_weights_is_refused_by_name(option, name):
    with pytest.raises(InputError, match=f"{name} .from old. does not declare sampling_weights"):
        plan_with_plugins(**{option: (name,)})


def test_a_plugins_losses_are_weighted_for_it_and_its_default_diagnostic_is_skipped():
    selected = run(plan_with_plugins(metrics=("cubed",)), Compute(jobs=1)).selected
    errors = np.abs(selected.held_out.predictions.values - selected.held_out.predictions.truth)
    assert selected.final.metrics["cubed"].value == pytest.approx(
        np.average(errors**3, weights=WEIGHTS)
    )
    assert "weights" in selected.diagnostics["bias"].reason
