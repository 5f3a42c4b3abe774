"""Tables on which LightGBM, left to itself, goes wrong without a word."""

import numpy as np
import pytest
from tui_eval_builtin.families.nonlinear.lightgbm import LightGbm

from tests.samples import dataset_of, generated, rows_of
from tui_eval._core.data.dataset import Feature
from tui_eval._core.data.preprocessing import prepare
from tui_eval._core.models.fitting import encoding_for
from tui_eval.api import fit_model


@pytest.mark.parametrize(("shift", "wild"), [(0, 1e20), (-5, -3.4e38), (0, -1e20), (5, 1e300)])
def test_one_wild_value_costs_the_other_rows_no_digits(shift, wild):
    x = np.linspace(-5, 5, 401)
    y, x = np.sin(x), x + shift
    x[7] = wild
    predicted = fit_model(LightGbm(), rows_of(dataset_of(x, y))).predict(x[:, None])
    assert np.median(np.abs(predicted - y)) < 0.05


@pytest.mark.parametrize("classes", [0, 2])
def test_levels_of_few_rows_are_still_told_apart(classes):
    level = np.arange(80 * 9) % 80
    y = np.random.default_rng(0).integers(2, size=80)[level]
    feature = Feature("shop", tuple(f"{code:02}" for code in range(80)))
    dataset = dataset_of(np.eye(80)[level], y, classes, (feature,))
    rows, _ = prepare(dataset, np.ones(len(y), int), 0, encoding_for([LightGbm()]))
    predicted = fit_model(LightGbm(), rows).predict(rows.x)
    assert np.mean(((predicted[:, 1] if classes else predicted) > 0.5) == y) > 0.95


def test_a_sample_of_no_row_is_refused_before_the_library_prints(capfd):
    with pytest.raises(ValueError) as refusal:
        fit_model(LightGbm(sample=0.001), rows_of(generated()))
    assert capfd.readouterr().err == ""
    assert "none of the 60 rows" in str(refusal.value)
