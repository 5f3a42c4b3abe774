import numpy as np
import pytest

from tests.samples import dataset_of, generated
from tests.studies import codes, plan_of, result_of
from tui_eval._core.data.references import PredictionColumn
from tui_eval._engine.final.option_warnings import option_warnings
from tui_eval._engine.resampling.set_aside import first_splits


@pytest.mark.parametrize(
    ("groups", "warns"), [(np.arange(60) % 6, True), (np.arange(60) // 10, False)]
)
def test_groups_that_overlap_in_time_are_pointed_out(groups, warns):
    dataset = generated(groups=groups, times=np.arange(60.0))
    result = result_of(dataset, "linear", evaluators="time-ordered folds=2")
    assert ("time-ignored" in codes(result)) == warns


def test_shuffling_rows_that_have_a_time_is_pointed_out():
    dataset = generated(times=np.arange(60.0))
    assert "time-ignored" in codes(result_of(dataset, "linear", evaluators="kfold"))
    assert "time-ignored" not in codes(result_of(dataset, "linear"))


@pytest.mark.parametrize(("evaluator", "warns"), [("kfold", True), ("bootstrap-oob", False)])
def test_bootstrap_samples_read_as_folds_are_pointed_out(evaluator, warns):
    samples = first_splits(plan_of(generated(), "linear", evaluators="bootstrap-oob samples=5"))
    result = result_of(generated(), "linear", evaluators=evaluator, splits=samples)
    assert ("splits-mismatch" in codes(result)) == warns


def test_saved_splits_name_no_row_that_was_set_aside():
    plan = plan_of(generated(), "linear", final="holdout")
    assert {len(split.train) + len(split.test) for split in first_splits(plan)} == {45}


def test_test_rows_that_the_data_holds_too_are_counted():
    data, new = generated(), generated(seed=1)
    data.x[::4, 0] = np.nan
    test = dataset_of(np.vstack([data.x[:20], new.x]), np.append(data.y[:20], new.y))
    (warning,) = (w for w in result_of(data, "linear", test=test).warnings if w.code == "leakage")
    assert warning.message.startswith("20 of the 80 test rows")
    assert "leakage" not in codes(result_of(data, "linear", test=new))


@pytest.mark.parametrize("values", [2, 6, 15])
def test_rows_that_are_equal_by_chance_are_no_leak(values):
    x, y = np.random.default_rng(0).integers(values, size=(2, 2, 100))
    data, test = map(dataset_of, x, y)
    assert "leakage" not in codes(result_of(data, "linear", test=test))


@pytest.mark.parametrize(("start", "early"), [(-99, 60), (50.5, 9), (59, 1), (60, 0)])
def test_test_rows_that_do_not_follow_the_data_are_counted(start, early):
    data, test = generated(times=np.arange(60.0)), generated(seed=1, times=start + np.arange(60.0))
    found = list(option_warnings(plan_of(data, "linear", evaluators="time-ordered", test=test)))
    assert [warning.code for warning in found] == ["time-ignored"] * bool(early)
    assert all(f"{early} of the 60 test rows" in warning.message for warning in found)


@pytest.mark.parametrize("groups", [None, np.arange(60) % 6], ids=["rows", "groups"])
def test_scored_columns_train_on_no_future(groups):
    column = PredictionColumn("old", "labels", np.zeros(60))
    data = generated(times=np.arange(60.0), groups=groups, predictions=(column,))
    assert not list(option_warnings(plan_of(data, score_only=True, predictions=("old",))))


@pytest.mark.parametrize("options", [{"cost": "miss=10"}, {"threshold": "0.1"}], ids=str)
def test_a_threshold_that_a_model_cannot_take_points_to_calibration(options):
    def found(model, **options):
        return list(option_warnings(plan_of(generated(classes=2), model, **options)))

    (warning,) = found("svm c=1", **options)
    assert warning.code == "not-applicable"
    assert "'calibrate | svm c=1'" in warning.message
    assert not found("calibrate | svm c=1", **options)
    assert not found("svm c=1")
