from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import root_mean_squared_error

from tests.samples import generated
from tests.studies import result_of
from tui_eval._core.explanations.finding import Chart, Finding
from tui_eval._core.results.result import MetricSummary
from tui_eval._core.scores.estimate import Estimate
from tui_eval._report.findings import figures_of, in_units
from tui_eval._report.units import Units, in_reading_order


def summary(name, *, higher=False):
    return MetricSummary(name=name, higher_is_better=higher, is_share=name == "error")


def test_a_squared_error_is_shown_as_scikit_learns_rmse():
    result = result_of(generated(), "linear")
    held_out, units = result.selected.held_out.predictions, Units.of(result)
    shown = units.of_estimate(result.winner.estimate("kfold", "mse"))
    assert units.name == "rmse"
    assert shown.value == pytest.approx(root_mean_squared_error(held_out.truth, held_out.values))


def test_a_gap_in_rmse_is_the_gap_between_the_roots_and_holds_0_when_the_squared_one_does():
    units, rng = Units(summary("mse"), is_root=True), np.random.default_rng(0)
    for winners, own, margin in rng.uniform(0.1, 10, (200, 3)):
        gap = own - winners
        behind = units.behind(Estimate(gap, gap - margin, gap + margin), Estimate(own))
        assert behind.value == pytest.approx(own**0.5 - winners**0.5)
        assert behind.low <= behind.value <= behind.high
        assert (behind.low > 0, behind.high < 0) == (gap > margin, gap < -margin)


def test_a_lower_score_is_behind_where_higher_is_better():
    behind = Units(summary("auc", higher=True)).behind(Estimate(-0.1, -0.3, 0.05), Estimate(0.7))
    assert behind == Estimate(0.1, -0.05, 0.3)


@pytest.mark.parametrize(
    ("metrics", "shown"),
    [
        (("log-loss", "auc", "error"), ["mistakes", "AUC", "log-loss"]),
        (("auc", "error"), ["AUC", "mistakes"]),
        (("mse", "rmse"), ["mse", "rmse"]),
    ],
)
def test_mistakes_come_before_a_loss_and_no_two_metrics_get_one_name(metrics, shown):
    result = replace(result_of(generated(), "linear"), metrics=tuple(map(summary, metrics)))
    assert [units.name for units in in_reading_order(result)] == shown


@pytest.mark.parametrize(
    ("row", "chart"),
    [
        ({"x": 1, "metrics": {"mse": Estimate(9.0, 4.0, 16.0)}}, Chart(x="x", y=("mse",))),
        ({"x": 1, "y": 9.0, "low": 4.0, "high": 16.0}, Chart(x="x", y=("y",), y_label="mse")),
    ],
)
def test_a_diagnostics_squared_errors_are_drawn_as_their_roots(row, chart):
    finding = in_units(Finding(rows=[row], chart=chart), result_of(generated(), "linear"))
    (figure,) = figures_of(finding)
    (series,) = figure.series
    assert (figure.y.label, series.y, series.low, series.high) == ("rmse", [3], [2], [4])
