"""A target that models learn in each row's own units is scored in its own."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from tests.samples import generated, with_info
from tests.studies import result_of


@pytest.mark.parametrize("final", ["bias-corrected", "nested", "holdout"])
def test_held_out_predictions_are_those_of_a_refit_on_the_rescaled_target(final):
    rng = np.random.default_rng(0)
    offsets, scales = rng.normal(size=60), rng.uniform(1, 9, 60)
    data = with_info(generated(), offsets=offsets, scales=scales)
    result = result_of(data, "linear", evaluators="kfold folds=3", final=final)
    held_out = result.selected.held_out
    for fold in range(held_out.folds.max() + 1):
        test = held_out.positions[held_out.folds == fold]
        train = np.setdiff1d(np.arange(60), test)
        model = LinearRegression().fit(data.x[train], ((data.y - offsets) / scales)[train])
        expected = offsets[test] + scales[test] * model.predict(data.x[test])
        assert held_out.predictions.values[held_out.folds == fold] == pytest.approx(expected)
    assert held_out.predictions.truth == pytest.approx(data.y[held_out.positions])
    assert held_out.predictions.info.positions.tolist() == held_out.positions.tolist()
