"""A target whose squares or cubes overflow or vanish gives the result of the rescaled target."""

from dataclasses import astuple, replace

import numpy as np
import pytest

from tests.diagnosing import column, finding_of
from tests.samples import generated
from tests.studies import plan_of, result_of
from tui_eval._core.support.errors import InputError

MODELS = ("ridge alpha=1,300", "knn k=5", "blend")


def in_unit(unit):
    dataset = generated(rows=120)
    return replace(dataset, y=dataset.y * unit)


def figures(unit, metric, power, options):
    result = result_of(
        in_unit(unit), *MODELS, metrics=metric, evaluators="kfold folds=5", **options
    )
    done = [row for row in result.candidates if row.status == "ok"]
    estimates = [row.estimate(result.select_by, metric) for row in done]
    estimates += [row.difference for row in done if row.difference]
    ends = np.array([astuple(each)[:3] for each in estimates], dtype=float)
    return [(row.status, row.tied) for row in result.candidates], ends / unit**power


@pytest.mark.slow
@pytest.mark.parametrize(
    ("metric", "power", "units", "options"),
    [
        ("mse", 2, (1e55, 1e100, 1e-100), {"search": "race rows=40"}),
        ("mae", 1, (1e160, 1e-170), {}),
        ("mae", 1, (1e160, 1e-170), {"interval": "corrected-t"}),
        ("r2", 0, (1e160, 1e-170), {}),
    ],
)
def test_estimates_differences_and_ties_follow_the_unit(metric, power, units, options):
    states, ends = figures(1, metric, power, options)
    for unit in units:
        own_states, own_ends = figures(unit, metric, power, options)
        assert own_states == states
        np.testing.assert_allclose(own_ends, ends, atol=1e-8)


@pytest.mark.parametrize("metric", ["mse", "rmse"])
@pytest.mark.parametrize("unit", [1e160, 1e-170])
def test_squared_errors_that_cannot_be_held_are_refused(metric, unit):
    with pytest.raises(InputError, match=f"{metric} overflows or vanishes"):
        plan_of(in_unit(unit), "linear", metrics=metric)


@pytest.mark.slow
@pytest.mark.parametrize("unit", [1e160, 1e-170])
@pytest.mark.parametrize("diagnostic", ["calibration", "importance"])
def test_the_intervals_of_a_diagnostic_follow_the_unit(diagnostic, unit):
    plain, own = (finding_of(in_unit(u), "linear", diagnostic, metrics="mae") for u in (1, unit))
    for end in ("low", "high"):
        np.testing.assert_allclose(np.array(column(own, end), float) / unit, column(plain, end))
    if diagnostic == "calibration":
        assert astuple(own.values["slope"]) == pytest.approx(astuple(plain.values["slope"]))
