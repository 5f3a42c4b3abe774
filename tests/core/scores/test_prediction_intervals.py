import numpy as np
import pytest

from tui_eval._core.scores.prediction_intervals import PredictionIntervals
from tui_eval._core.support.errors import InputError
from tui_eval.api import Predictions


def intervals_of(truth, predicted):
    values = np.asarray(predicted, dtype=float)
    return PredictionIntervals.of(Predictions(truth=np.asarray(truth, dtype=float), values=values))


def test_few_rows_give_the_conformal_order_statistic():
    # Of 19 errors, the ⌈20 × 0.9⌉ = 18th smallest.
    intervals = intervals_of(np.arange(1, 20) * np.resize([1, -1], 19), np.zeros(19))
    assert np.ravel(intervals.around(np.array([100.0]), 0.9)) == pytest.approx([82, 118])
    with pytest.raises(InputError, match=r"at most 0\.95"):
        intervals.around(np.zeros(1), 0.96)


@pytest.mark.parametrize("rows", [2_000, 50_000])
def test_errors_that_grow_with_the_prediction_are_covered_in_each_third(rows):
    rng = np.random.default_rng(0)
    seen, new = rng.lognormal(size=rows), np.sort(rng.lognormal(size=30_000))
    seen_truth, truth = (p * (1 + 0.2 * rng.standard_t(5, len(p))) for p in (seen, new))
    low, high = intervals_of(seen_truth, seen).around(new, 0.9)
    by_third = ((low <= truth) & (truth <= high)).reshape(3, -1).mean(axis=1)
    assert by_third == pytest.approx(0.9, abs=0.025)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [20, 60, 150])
def test_small_samples_cover_on_average(rows):
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        predicted, errors = rng.normal(size=(2, rows + 200))
        intervals = intervals_of((predicted + errors)[:rows], predicted[:rows])
        covered.append(
            np.mean(
                np.abs(errors[rows:]) <= (intervals.around(predicted, 0.9)[1] - predicted)[rows:]
            )
        )
    assert np.mean(covered) == pytest.approx(0.9, abs=0.02)


def test_a_model_without_errors_has_intervals_without_width():
    low, high = intervals_of(np.arange(400), np.arange(400)).around(np.array([7.0]), 0.9)
    assert (low, high) == (7, 7)


@pytest.mark.parametrize("coverage", [0, 1, 90, -0.5, np.nan])
def test_a_coverage_is_a_share(coverage):
    with pytest.raises(InputError, match="between 0 and 1"):
        intervals_of(np.arange(50), np.zeros(50)).around(np.zeros(1), coverage)
