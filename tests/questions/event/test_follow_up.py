import numpy as np
import pytest
from numpy.testing import assert_allclose

from tui_eval._questions.event.follow_up import CENSORED, COMPETING, EVENT, FollowUp


def tied(seed, endings=2, rows=60):
    rng = np.random.default_rng(seed)
    times = rng.integers(1, 9, rows).astype(float)
    return FollowUp(times, rng.integers(endings, size=rows), rng.lognormal(size=rows))


def test_the_weights_of_a_worked_example():
    """At time 2 the event leaves first, so one of five is lost. At 3, one of three is."""
    times = np.array([1, 2, 2, 3, 3, 4, 6.0])
    endings = np.array([EVENT, EVENT, CENSORED, COMPETING, CENSORED, CENSORED, EVENT])
    weights = FollowUp(times, endings, np.ones(7)).censoring_weights(4)
    assert_allclose(weights, [1, 1, 0, 5 / 4, 0, 15 / 8, 15 / 8])


@pytest.mark.parametrize("seed", range(3))
def test_the_risks_are_scipy_s_kaplan_meier(seed):
    from scipy import stats

    own, times = tied(seed), np.arange(1.0, 9)
    data = stats.CensoredData.right_censored(own.times, own.endings == CENSORED)
    risks = FollowUp(own.times, own.endings, np.ones(len(own))).risks(times)
    assert_allclose(risks, stats.ecdf(data).cdf.evaluate(times))


@pytest.mark.parametrize("seed", range(3))
def test_the_weighted_share_of_events_is_aalen_johansen_s_risk(seed):
    own, free, risk = tied(seed, endings=3), 1.0, 0.0
    for time in range(1, 8):
        at_risk, now = own.weights[own.times >= time].sum(), own.times == time
        risk += free * own.weights[now & (own.endings == EVENT)].sum() / at_risk
        free *= 1 - own.weights[now & (own.endings != CENSORED)].sum() / at_risk
        weights = own.weights * own.censoring_weights(time)
        assert np.average(own.has_event(time), weights=weights) == pytest.approx(risk)
        assert own.risks(np.array([time])) == pytest.approx([risk])
