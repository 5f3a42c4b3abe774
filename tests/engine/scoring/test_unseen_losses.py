"""A regression's intervals allow for large errors that the rows have had no chance to show."""

import numpy as np
import pytest
from scipy import stats

from tests.studies import catalogue
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._engine.notices import Notices
from tui_eval._engine.scoring.estimates import evidence_from
from tui_eval._engine.scoring.unseen_losses import large_loss_per_row
from tui_eval._host.specs import build_method
from tui_eval.api import Predictions


def ends(errors, metric="mse", interval="hall", signal=0.0):
    rows = np.arange(len(errors))
    held_out = PredictionSet(
        predictions=Predictions(truth=signal + errors, values=signal + 0 * errors),
        output="labels",
        source="test",
        positions=rows,
        folds=0 * rows,
        groups=None,
    )
    metric = build_method(metric, "metric", catalogue()).instance
    interval = build_method(interval, "interval", catalogue())
    return np.ravel(evidence_from(held_out, metric, interval, 0.95, Notices()).bounds())


def quantiles(distribution, rows):
    return distribution.ppf(np.arange(1, rows + 1) / (rows + 1))


def test_the_large_loss_of_a_pareto_tail_is_about_the_one_in_n():
    pareto, rows = stats.pareto(1 / 0.75), 250_000
    (found,) = rows * large_loss_per_row(quantiles(pareto, rows)[np.newaxis])
    assert found == pytest.approx(pareto.isf(1 / rows), rel=0.05)


@pytest.mark.parametrize(
    "losses",
    [quantiles(stats.chi2(1), 300), [0] * 99 + [5], [1] * 50, [-3, -2, -1, 4], [7]],
    ids=["gaussian errors", "mostly 0", "equal", "negative", "one row"],
)
def test_there_is_no_allowance_without_a_heavy_tail(losses):
    assert large_loss_per_row(np.array([losses], dtype=float)).tolist() == [0]


def test_squared_error_is_covered_on_test_rows_with_heavy_tails():
    """Hall's interval alone holds the variance of t on 3 degrees of freedom 85% of the time."""
    samples = np.random.default_rng(0).standard_t(3, (500, 200))
    low, high = np.transpose([ends(errors) for errors in samples])
    assert np.mean((low <= 3) & (high >= 3)) >= 0.9


def test_rmse_has_the_roots_of_the_ends_of_mse():
    errors = quantiles(stats.t(3), 100)
    assert ends(errors, "rmse") == pytest.approx(np.sqrt(ends(errors)))


def test_r2_reaches_as_much_further_down_as_the_squared_error_up(monkeypatch):
    errors, signal = quantiles(stats.t(3), 100), np.resize([-3.0, 3.0], 100)

    def both():
        return ends(errors, "r2", "percentile", signal), ends(errors, "mse", "percentile", signal)

    r2, mse = both()
    monkeypatch.setattr("tui_eval._engine.scoring.unseen_losses._LIGHT_TAIL", 10)
    monkeypatch.setattr("tui_eval._engine.scoring.unseen_losses._HEAVY_TAIL", 11)
    plain_r2, plain_mse = both()
    assert mse[0] == plain_mse[0] and mse[1] > plain_mse[1]
    assert r2 == pytest.approx(plain_r2 - (mse - plain_mse)[::-1] / np.var(signal + errors))
