import math

import numpy as np
import pytest
from scipy import stats

from tui_eval._engine.scoring.next_period import next_period_bounds

LOSS, RATE, R2 = (0, math.inf), (0, 1), (-math.inf, 1)


def bounds(periods, limits, shift=0.0):
    periods = np.atleast_2d(np.array(periods, float))
    return np.array(next_period_bounds(periods, np.full(len(periods), shift), limits, 0.95))


def coverage(scores, limits):
    low, high = bounds(scores[:, :-1], limits)
    return np.mean((low <= scores[:, -1]) & (scores[:, -1] <= high))


def test_a_score_without_limits_gets_students_prediction_interval():
    scores = [3.0, -1.0, 4.0, 1.0, 5.0]
    expected = stats.t.interval(0.95, 4, np.mean(scores), stats.tstd(scores) * math.sqrt(1.2))
    assert bounds(scores, (-math.inf, math.inf)).ravel() == pytest.approx(expected)


@pytest.mark.parametrize("spread", [0.05, 0.3, 0.8])
def test_it_holds_the_next_of_log_normal_losses(spread):
    losses = np.random.default_rng(0).lognormal(2, spread, (4000, 6))
    assert 0.93 < coverage(losses, LOSS) < 0.98


def test_it_holds_the_next_of_error_rates_that_drift():
    rng = np.random.default_rng(0)
    assert 0.93 < coverage(rng.binomial(100, rng.beta(3, 20, (4000, 6))) / 100, RATE) < 0.98


def test_r2_mirrors_the_share_of_variance_left():
    left = np.array([0.2, 0.5, 0.3, 0.25, 0.4])
    assert bounds(1 - left, R2) == pytest.approx(1 - bounds(left, LOSS)[::-1])


def test_a_period_without_loss_leaves_the_interval_finite():
    assert np.isfinite(bounds([0, 1, 2, 1, 3], LOSS)).all()


def test_periods_without_a_score_are_passed_over_and_two_are_too_few():
    assert bounds([1, np.nan, 2, 4], LOSS) == pytest.approx(bounds([1, 2, 4], LOSS))
    assert np.isnan(bounds([1, np.nan, 2], LOSS)).all()
