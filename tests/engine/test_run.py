from dataclasses import replace

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import confusion_matrix, log_loss, mean_squared_error, roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.samples import dataset_of, generated
from tests.studies import FITTED, MemoryJournal, codes, plan_of, result_of, scores
from tui_eval._core.results.events import Chosen, Progress, Scored, Started
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import Cancelled, RunFailed
from tui_eval._engine.execution.prediction_store import PredictionStore, SpillBuffer
from tui_eval._engine.explore.run_time import estimate_seconds
from tui_eval._engine.resampling.set_aside import first_splits
from tui_eval._engine.run import run
from tui_eval.api import Split


@pytest.fixture(autouse=True)
def forget_fits():
    FITTED.clear()


def peer_predictions(plan, estimator, repeat=0, method="predict"):
    rows = np.arange(len(plan.dataset))
    tests = [split.test for split in first_splits(plan) if split.repeat == repeat]
    folds = [(np.setdiff1d(rows, test), test) for test in tests]
    pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), estimator)
    return cross_val_predict(pipeline, plan.dataset.x, plan.dataset.y, cv=folds, method=method)


def test_folds_are_pooled_within_repeats_with_preprocessing_inside():
    dataset = generated(rows=47)
    dataset.x[::5, 0] = np.nan
    plan = plan_of(dataset, "ridge alpha=3", evaluators="kfold folds=4 repeats=2", metrics="rmse")
    expected = [
        mean_squared_error(dataset.y, peer_predictions(plan, Ridge(3), repeat)) ** 0.5
        for repeat in (0, 1)
    ]
    assert scores(run(plan)) == pytest.approx([np.mean(expected)])


@pytest.mark.slow
def test_auc_and_confusion_come_from_held_out_predictions():
    dataset = generated(classes=2, noise=2)
    plan = plan_of(dataset, "logistic c=1", metrics="auc", threshold="0.3")
    peer = peer_predictions(plan, LogisticRegression(tol=1e-10), method="predict_proba")[:, 1]
    result = run(plan)
    assert scores(result) == pytest.approx([roc_auc_score(dataset.y, peer)])
    expected = confusion_matrix(dataset.y, peer >= 0.3)
    assert np.array(result.selected.confusion.counts).tolist() == expected.tolist()


def test_bootstrap_estimators_share_one_set_of_fits():
    kinds = ("direct", "optimism", "oob", "632", "632plus")
    evaluators = ("kfold folds=3", *(f"bootstrap-{kind} samples=7" for kind in kinds))
    result_of(generated(), "spy", evaluators=evaluators)
    assert len(FITTED) == 1 + 3 + 7


def test_a_second_evaluator_of_one_name_is_keyed_by_its_spec():
    result = result_of(generated(), "spy", evaluators=("kfold", "kfold folds=5"))
    assert list(result.candidates[0].estimates) == ["kfold", "kfold folds=5"]


def test_the_baseline_is_not_refitted_so_a_balanced_file_gives_a_half():
    result = result_of(generated(classes=2), "lda", evaluators="loo")
    assert result.baseline.estimate("loo", "error").value == 0.5


def test_in_time_order_the_baseline_knows_only_the_past():
    dataset = dataset_of(np.arange(8), np.arange(8))
    result = result_of(dataset, "linear", evaluators="time-ordered folds=1", metrics="mae")
    assert result.baseline.estimate("time-ordered", "mae").value == 5.5 - 1.5


def test_a_sample_that_leaves_no_row_out_is_skipped():
    dataset = generated(rows=10)
    samples = [Split(train=np.arange(10)), Split(train=np.arange(10) // 2)]
    result = result_of(dataset, "spy", evaluators="bootstrap-oob", splits=samples)
    assert scores(result) == pytest.approx([np.mean((dataset.y[5:] - dataset.y[:5].mean()) ** 2)])


@pytest.mark.slow
def test_saved_splits_give_the_same_result():
    options = {"evaluators": "bootstrap-oob samples=9", "final": "holdout"}
    plan = plan_of(generated(), "bagging size=3", **options)
    drawn = run(plan)
    given = result_of(plan.dataset, "bagging size=3", splits=first_splits(plan), **options)
    assert "splits file" in given.applies_to.reason
    assert replace(given, applies_to=drawn.applies_to) == drawn


@pytest.mark.parametrize(("fault", "reason"), [("raise", "as asked"), ("nan", "NaN")])
def test_a_failed_candidate_has_a_reason_no_score_and_never_wins(fault, reason):
    result = result_of(generated(), f"faulty fault={fault},none")
    failed = result.candidates[0]
    assert (failed.status, failed.estimates, result.selected.index) == ("failed", {}, 1)
    assert reason in failed.reason
    assert "failed-candidates" in codes(result)


def test_one_bad_candidate_does_not_fail_the_grid_fitted_with_it():
    result = result_of(generated(), "knn k=1,2,500,3")
    assert [row.status for row in result.candidates] == ["ok", "ok", "failed", "ok"]


def test_the_run_fails_when_every_candidate_does():
    with pytest.raises(RunFailed, match=r"Every candidate failed.*as asked"):
        result_of(generated(), "faulty fault=raise")


def test_a_family_that_prints_is_reported_and_silenced(capsys):
    assert "plugin-output" in codes(result_of(generated(), "faulty fault=print"))
    assert capsys.readouterr() == ("", "")


def test_a_method_that_does_not_apply_says_why_and_the_study_goes_on():
    dataset = generated(classes=2)
    result = result_of(
        dataset, "logistic c=1", "svm c=1", metrics=("error", "brier"), criteria="aic"
    )
    logistic, svm = result.candidates
    peer = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10)).fit(dataset.x, dataset.y)
    deviance = 2 * log_loss(dataset.y, peer.predict_proba(dataset.x), normalize=False)
    assert logistic.criteria["aic"].value == pytest.approx(deviance + 2 * logistic.dof, rel=1e-4)
    assert svm.criteria["aic"].value is None
    assert "probabilities" in svm.estimate("kfold", "brier").note
    assert "not-applicable" in codes(result)


def test_events_start_with_the_blank_table_and_end_with_all_fits_done():
    events = []
    plan = plan_of(generated(), "faulty fault=slow")
    result = run(plan, Compute(jobs=1), on_event=events.append, live=True)
    assert isinstance(events[0], Started)
    partial = [
        row.estimate("kfold", "mse")
        for event in events
        if isinstance(event, Scored)
        for row in event.candidates
        if row.status == "running"
    ]
    assert any(estimate.value for estimate in partial)
    assert not any(estimate.low for estimate in partial)
    assert next(e for e in events if isinstance(e, Chosen)).result.candidates == result.candidates
    assert events[-1] == Progress("Final estimate", 11, 11, 0, 0.0, 1.0)
    assert result == run(plan)


def test_a_cancelled_run_resumes_with_only_the_missing_fits():
    plan, journal = plan_of(generated(), "spy shift=0,1", final="nested folds=2"), MemoryJournal()
    unbroken, needed = run(plan), len(FITTED)
    FITTED.clear()
    with pytest.raises(Cancelled):
        run(plan, journal=journal, cancel=lambda: len(FITTED) >= 30)
    assert run(plan, journal=journal) == unbroken
    assert len(FITTED) == needed


def test_a_wider_grid_or_another_metric_refits_nothing_known():
    journal = MemoryJournal()
    result_of(generated(), "spy shift=0", journal=journal)
    FITTED.clear()
    result_of(generated(), "spy shift=0,1", metrics="mae", rule="one-se", journal=journal)
    assert len(FITTED) == 11


def test_changed_data_reuses_no_fit():
    journal, dataset = MemoryJournal(), generated()
    result_of(dataset, "spy", journal=journal)
    result_of(dataset_of(dataset.x + 1e-9, dataset.y), "spy", journal=journal)
    assert len(FITTED) == 22


def test_the_time_estimate_needs_only_the_first_fits(monkeypatch):
    plan, fits = plan_of(generated(), "spy shift=1..300", evaluators="loo"), 300 * 61
    # On this clock a fit takes a millisecond, and nothing else takes any time.
    monkeypatch.setattr("time.perf_counter", lambda: len(FITTED) / 1000)
    assert estimate_seconds(plan, Compute(jobs=1)) == pytest.approx(fits / 1000, rel=0.05)
    assert len(FITTED) < fits / 2


def test_predictions_past_the_memory_budget_are_kept_whole_in_any_order_of_arrival():
    ledger = PredictionStore(SpillBuffer(budget=0))
    ledger.add(range(1, 2), {"predictions": np.array([3.0])})
    assert ledger.splits_done == 0
    ledger.add(range(1), {"predictions": np.array([1.0, 2.0])})
    assert ledger["predictions"].tolist() == [1, 2, 3]


@pytest.mark.slow
@pytest.mark.parametrize("ks", ["5000,5", "5,5000"])
def test_a_failed_candidate_leaves_the_others_their_tuned_thresholds(ks):
    def out_of_bag(values):
        result = result_of(
            generated(classes=2),
            f"boosting base=knn base.k={values} size=3",
            evaluators=("kfold folds=3", "bootstrap-oob samples=3"),
            threshold="sensitivity=0.99",
            final="none",
        )
        return result.winner.estimates["bootstrap-oob"]

    assert out_of_bag(ks) == out_of_bag("5")
