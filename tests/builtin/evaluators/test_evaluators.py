"""Each evaluator, through the engine, against plain refits with scikit-learn."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as peer
from sklearn import model_selection
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.samples import dataset_of, generated
from tui_eval._core.study.study import Compute, Study
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import load_plugins
from tui_eval.api import Split

CATALOGUE = load_plugins()
DATA = generated(rows=30)
SAMPLES = np.random.default_rng(0).integers(30, size=(12, 30))
BOOTSTRAPS = [f"bootstrap-{kind}" for kind in ("direct", "optimism", "oob", "632", "632plus")]


def study(dataset, model, evaluators, metrics=(), splits=None, **options):
    described = Study(
        models=(model,), evaluators=tuple(evaluators), metrics=metrics, final="none", **options
    )
    return run(make_plan(dataset, described, CATALOGUE, splits=splits), Compute(jobs=1))


def estimate(dataset, model, evaluator, metric, samples=None):
    splits = None if samples is None else [Split(train=np.array(rows)) for rows in samples]
    (by_metric,) = study(dataset, model, [evaluator], (metric,), splits).winner.estimates.values()
    return by_metric[metric]


def refitted(train):
    return LinearRegression().fit(DATA.x[train], DATA.y[train]).predict(DATA.x)


@pytest.fixture(scope="module")
def by_hand():
    losses = np.array([(refitted(rows) - DATA.y) ** 2 for rows in SAMPLES])
    unseen = np.array([~np.isin(range(30), rows) for rows in SAMPLES])
    fitted = refitted(slice(None))
    apparent = np.mean((fitted - DATA.y) ** 2)
    inside = np.take_along_axis(losses, SAMPLES, axis=1).mean()
    outside = np.ma.array(losses, mask=~unseen)
    oob, e1 = outside.mean(axis=1).mean(), outside.mean(axis=0).mean()
    gamma = np.mean(np.subtract.outer(DATA.y, fitted) ** 2)
    weight = 0.632 / (1 - 0.368 * (e1 - apparent) / (gamma - apparent))
    return {
        "bootstrap-direct": losses.mean(),
        "bootstrap-optimism": apparent + losses.mean() - inside,
        "bootstrap-oob": oob,
        "bootstrap-632": 0.632 * oob + 0.368 * apparent,
        "bootstrap-632 apparent=replicate": 0.632 * oob + 0.368 * inside,
        "bootstrap-632plus": (1 - weight) * apparent + weight * e1,
    }


@pytest.mark.slow
@pytest.mark.parametrize("evaluator", [*BOOTSTRAPS, "bootstrap-632 apparent=replicate"])
def test_bootstraps_equal_a_refit_loop(evaluator, by_hand):
    found = estimate(DATA, "linear", evaluator, "mse", SAMPLES)
    assert found.value == pytest.approx(by_hand[evaluator])


def test_a_sample_that_leaves_no_row_out_is_skipped(by_hand):
    found = estimate(DATA, "linear", "bootstrap-oob", "mse", [range(30), *SAMPLES])
    assert found.value == pytest.approx(by_hand["bootstrap-oob"])


def test_632plus_clips_an_out_of_bag_error_above_the_no_information_rate():
    # Neighbours always differ, so 1-NN has Ê = 0, E₁ = 1 and γ = 1/2: R is 1, not 2.
    alternating = dataset_of(np.arange(20), np.arange(20) % 2, classes=2)
    samples = [np.delete(np.arange(20), row) for row in range(20)]
    error, accuracy = (
        estimate(alternating, "knn k=1", "bootstrap-632plus", metric, samples).value
        for metric in ("error", "accuracy")
    )
    assert error == pytest.approx(0.632 + 0.368 / 2)
    assert accuracy == pytest.approx(1 - error)


def test_632plus_says_that_it_needs_losses_and_the_other_bootstraps_go_on():
    found = study(DATA, "linear", BOOTSTRAPS, ("r2",)).winner.estimates
    declined = found.pop("bootstrap-632plus")["r2"]
    assert declined.value is None
    assert "loss for each row" in declined.note
    assert all(each["r2"].low < each["r2"].value < each["r2"].high for each in found.values())


@pytest.mark.slow
def test_an_optimistic_bootstraps_interval_reaches_the_out_of_bag_error():
    noise = generated(rows=100, classes=2, noise=100)
    found = study(noise, "knn k=1", BOOTSTRAPS).winner.estimates
    assert found["bootstrap-direct"]["error"].value < 0.25
    assert all(each["error"].low < 0.5 < each["error"].high for each in found.values())


def test_resubstitution_is_the_training_error_and_has_no_interval():
    found = estimate(DATA, "linear", "resubstitution", "mse")
    assert found.value == pytest.approx(peer.mean_squared_error(DATA.y, refitted(slice(None))))
    assert (found.low, found.high) == (None, None)


def test_unequal_folds_are_pooled_and_not_averaged():
    folds = np.split(np.arange(30), [3, 10])
    pooled = np.concatenate([refitted(np.setdiff1d(range(30), fold))[fold] for fold in folds])
    result = study(DATA, "linear", ["kfold"], ("rmse",), [Split(test=fold) for fold in folds])
    expected = peer.root_mean_squared_error(DATA.y, pooled)
    assert result.winner.estimate("kfold", "rmse").value == pytest.approx(expected)


def test_leave_one_out_has_an_r2():
    pooled = model_selection.cross_val_predict(LinearRegression(), DATA.x, DATA.y, cv=30)
    assert estimate(DATA, "linear", "loo", "r2").value == pytest.approx(
        peer.r2_score(DATA.y, pooled)
    )


@pytest.mark.slow
def test_leave_one_out_has_an_auc_and_warns_of_its_bias():
    data = generated(rows=30, classes=2, noise=3)
    pooled = model_selection.cross_val_predict(
        make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10)),
        data.x,
        data.y,
        cv=model_selection.LeaveOneOut(),
        method="decision_function",
    )
    by_auc, by_error = (study(data, "logistic c=1", ["loo"], (m,)) for m in ("auc", "error"))
    assert by_auc.winner.estimate("loo", "auc").value == pytest.approx(
        peer.roc_auc_score(data.y, pooled)
    )
    assert "pooled-auc" in {warning.code for warning in by_auc.warnings}
    assert "pooled-auc" not in {warning.code for warning in by_error.warnings}


def test_time_ordered_equals_scikit_learns_time_series_split():
    splits = model_selection.TimeSeriesSplit(3, gap=2, test_size=7).split(DATA.x)
    losses = [(refitted(train) - DATA.y)[test] ** 2 for train, test in splits]
    found = estimate(DATA, "linear", "time-ordered folds=3 gap=2", "mse")
    assert found.value == pytest.approx(np.mean(losses))


@pytest.mark.parametrize(("evaluator", "rows"), [("holdout", 48), ("kfold", 100), ("loo", 100)])
def test_a_rates_interval_counts_the_test_rows_or_fewer_where_fits_overlap(evaluator, rows):
    found = estimate(generated(rows=144, classes=2), "knn k=5", evaluator, "error")
    for end in (found.low, found.high):
        z = abs(found.value - end) / np.sqrt(end * (1 - end) / rows)
        assert z == pytest.approx(stats.norm.ppf(0.975))


@pytest.mark.slow
def test_one_se_looks_the_right_way_when_higher_is_better():
    data = generated(rows=120, classes=2, noise=2)
    by_error, by_accuracy, best = (
        study(data, "knn k=1..100", ["kfold"], (metric,), rule=rule).winner
        for metric, rule in (("error", "one-se"), ("accuracy", "one-se"), ("accuracy", "best"))
    )
    assert by_error.params["k"] == by_accuracy.params["k"] > best.params["k"]
    top, chosen = (each.estimate("kfold", "accuracy").value for each in (best, by_accuracy))
    assert 0 <= top - chosen <= np.sqrt(top * (1 - top) / 119)


@pytest.mark.slow
@pytest.mark.parametrize("interval", [None, *(c.name for c in CATALOGUE.of_kind("interval"))])
@pytest.mark.parametrize(("classes", "noise"), [(0, 0.1), (2, 0.0), (2, 100), (3, 0.0)])
def test_intervals_hold_their_estimate_and_stay_in_range(interval, classes, noise):
    data = generated(rows=12, columns=1, classes=classes, noise=noise)
    names = [c.name for c in CATALOGUE.of_kind("metric") if data.task in c.cls.tasks]
    if not classes:
        # They are refused for a table that is no forecast, and for negative targets.
        names = [name for name in names if name not in ("mase", "rmsse", "poisson-deviance")]
    if classes > 2:
        names.remove("cost")  # It is refused for more than two classes.
    evaluators = ["holdout", "kfold folds=3", *(f"{name} samples=8" for name in BOOTSTRAPS)]
    result = study(data, "knn k=1", evaluators, tuple(names), interval=interval)
    assert result.winner.estimate("kfold", names[0]).value is not None
    for by_metric in result.winner.estimates.values():
        for name, found in by_metric.items():
            if found.low is not None:
                lowest = -np.inf if name == "r2" else 0
                unbounded = name in ("mse", "rmse", "mae", "log-loss")
                highest = np.inf if unbounded else 2 if (name, classes) == ("brier", 3) else 1
                assert lowest <= found.low <= found.value <= found.high <= highest, name
