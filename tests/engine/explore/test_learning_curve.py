import numpy as np
import pytest

from tests.samples import generated
from tests.studies import MemoryJournal, plan_of, result_of, scores
from tui_eval._core.study import Compute
from tui_eval._engine.explore.learning_curve import learning_curve
from tui_eval._engine.run import run


def curve_and_plans(dataset, model, journal=None, **options):
    plans = []

    def remembering(plan):
        plans.append(plan)
        return run(plan, Compute(jobs=1), journal=journal)

    return list(learning_curve(plan_of(dataset, model, **options), 0, remembering)), plans


def test_every_point_matches_a_plain_refit_on_its_splits():
    data = generated(rows=100)
    design = np.column_stack([np.ones(100), data.x])
    points, plans = curve_and_plans(data, "linear")
    for point, plan in zip(points, plans, strict=True):
        held_out, training = [], []
        for split in plan.given_splits:
            weights = np.linalg.lstsq(design[split.train], data.y[split.train])[0]
            squares = (design @ weights - data.y) ** 2
            held_out += list(squares[split.test])
            training.append(squares[split.train].mean())
        assert point.held_out.value == pytest.approx(np.mean(held_out))
        assert point.training == pytest.approx(np.mean(training))
    assert [point.rows for point in points] == [9, 18, 32, 45, 59, 72, 90]


def test_it_ends_at_the_ten_fold_estimate():
    data = generated(classes=2)
    points, _ = curve_and_plans(data, "logistic c=1")
    assert [points[-1].held_out.value] == scores(result_of(data, "logistic c=1"))


def test_sizes_share_their_test_rows_and_hold_the_smaller_training_parts():
    _, (small, *_, large, _) = curve_and_plans(generated(), "linear")
    for few, many in zip(small.given_splits, large.given_splits, strict=True):
        assert set(few.train) < set(many.train)
        assert list(few.test) == list(many.test)


def test_groups_stay_whole():
    groups = np.arange(60) // 3
    _, plans = curve_and_plans(generated(groups=groups), "linear")
    for split in (split for plan in plans for split in plan.given_splits):
        assert set(np.bincount(groups[split.train])) == {0, 3}
        assert not set(groups[split.train]) & set(groups[split.test])


def test_a_forecast_trains_on_the_latest_rows_before_its_gap():
    times = np.random.default_rng(0).permutation(60).astype(float)
    _, plans = curve_and_plans(generated(times=times), "linear", evaluators="time-ordered gap=2")
    for split in (split for plan in plans for split in plan.given_splits):
        assert times[split.train].max() == times[split.test].min() - 3


def test_sizes_too_small_for_the_model_are_left_out():
    points, _ = curve_and_plans(generated(rows=100), "knn k=25")
    assert points[0].rows == 32


def test_rows_set_aside_for_the_final_estimate_stay_unseen():
    data = generated(rows=100)
    aside = result_of(data, "linear", final="holdout").selected.held_out.positions
    _, plans = curve_and_plans(data, "linear", final="holdout")
    assert all(set(plan.dataset.positions) == set(range(100)) - set(aside) for plan in plans)


def test_a_journal_keeps_the_sizes_apart():
    data = generated()
    kept, _ = curve_and_plans(data, "linear", MemoryJournal())
    assert kept == curve_and_plans(data, "linear")[0]
