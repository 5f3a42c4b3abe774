import numpy as np
import pytest

from tests.diagnosing import column, finding_of
from tests.samples import generated
from tests.studies import FITTED, MemoryJournal, result_of, scores
from tui_eval._engine.diagnostics.learning_curve import thinned_splits
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval.api import KFold, TimeOrdered

SHARES = (0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0)


def curve(dataset, model, **options):
    return finding_of(dataset, model, "learning-curve", **options)


def splits_of(dataset, share, resampling=None):
    return thinned_splits(RowSubset(dataset, 0), resampling or KFold(10), share)


def test_every_point_matches_a_plain_refit_on_its_splits():
    data = generated(rows=100)
    design, finding = np.column_stack([np.ones(100), data.x]), curve(data, "linear")
    for point, share in zip(finding.rows, SHARES, strict=True):
        held_out, training = [], []
        for split in splits_of(data, share):
            weights = np.linalg.lstsq(design[split.train], data.y[split.train])[0]
            squares = (design @ weights - data.y) ** 2
            held_out += list(squares[split.test])
            training.append(squares[split.train].mean())
        assert point["value"] == pytest.approx(np.mean(held_out))
        assert point["training"] == pytest.approx(np.mean(training))
    assert column(finding, "rows") == [9, 18, 32, 45, 59, 72, 90]


@pytest.mark.slow
def test_it_ends_at_the_ten_fold_estimate():
    data = generated(classes=2)
    last = curve(data, "logistic c=1").rows[-1]
    assert [last["value"]] == scores(result_of(data, "logistic c=1"))


def test_sizes_share_their_test_rows_and_hold_the_smaller_training_parts():
    for few, many in zip(splits_of(generated(), 0.1), splits_of(generated(), 0.8), strict=True):
        assert set(few.train) < set(many.train)
        assert list(few.test) == list(many.test)


def test_groups_stay_whole():
    groups = np.arange(60) // 3
    for split in splits_of(generated(groups=groups), 0.35):
        assert set(np.bincount(groups[split.train])) == {0, 3}
        assert not set(groups[split.train]) & set(groups[split.test])


def test_a_forecast_trains_on_the_latest_rows_before_its_gap():
    times = np.random.default_rng(0).permutation(60).astype(float)
    for split in splits_of(generated(times=times), 0.35, TimeOrdered(10, 2)):
        assert times[split.train].max() == times[split.test].min() - 3


def test_a_time_ordered_study_never_trains_on_its_last_rows():
    FITTED.clear()
    curve(generated(), "spy", evaluators="time-ordered", final="none")
    assert all(len(rows) == 60 or 59 not in rows.origin for rows in FITTED)


@pytest.mark.slow
def test_sizes_too_small_for_the_model_are_left_out():
    assert curve(generated(rows=100), "knn k=25").rows[0]["rows"] == 32


def test_rows_set_aside_for_the_final_estimate_stay_unseen():
    data = generated(rows=100)
    aside = result_of(data, "spy", final="holdout").selected.held_out.positions
    FITTED.clear()
    curve(data, "spy", final="holdout")
    assert {y for rows in FITTED for y in rows.y} == set(np.delete(data.y, aside))


def test_a_journal_keeps_the_sizes_apart():
    assert curve(generated(), "linear", journal=MemoryJournal()) == curve(generated(), "linear")


@pytest.mark.slow
def test_a_winner_from_a_later_round_has_the_curve_that_it_has_alone():
    data = generated()
    options = {"rounds": (1, 1), "search": "race", "diagnostics": ("none", "learning-curve")}
    selected = result_of(data, "lasso alpha=1e9", "linear", **options).selected
    assert selected.index == 1
    found = selected.diagnostics["learning-curve"].finding
    assert column(found, "value") == pytest.approx(column(curve(data, "linear"), "value"))


def test_two_groups_give_one_size_and_no_claim_of_ten_folds():
    finding = curve(generated(groups=np.arange(60) % 2), "linear")
    assert finding.summary.startswith("There is no curve, as only one training size (30 rows)")
    assert "up to ten folds" in finding.notes[0]
