import numpy as np
import pytest

from tests.samples import dataset_of, generated
from tests.studies import codes, plan_of, result_of
from tui_eval._engine.resampling.set_aside import first_splits


@pytest.mark.parametrize(
    ("groups", "warns"), [(np.arange(60) % 6, True), (np.arange(60) // 10, False)]
)
def test_groups_that_overlap_in_time_are_pointed_out(groups, warns):
    dataset = generated(groups=groups, times=np.arange(60.0))
    result = result_of(dataset, "linear", evaluators="time-ordered folds=2")
    assert ("time-ignored" in codes(result)) == warns


def test_shuffling_rows_that_have_a_time_is_pointed_out():
    assert "time-ignored" in codes(result_of(generated(times=np.arange(60.0)), "linear"))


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
