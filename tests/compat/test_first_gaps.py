import shutil

import numpy as np
import pytest

from tests.compat.releases import folder_of
from tui_eval._store.model_file import read_model

AREA, MEDIAN_AREA = 0, 81.1


def test_a_lightgbm_model_of_0_2_fills_a_gap_that_training_never_had_with_the_median(tmp_path):
    old = folder_of("0.2")
    # Both were made from the same table.
    shutil.copy(old / "models" / "price-lightgbm.model", tmp_path / "winner.model")
    shutil.copy(old / "blend" / "result.json", tmp_path)
    winner = read_model(tmp_path / "winner.model", print).winner
    assert winner.features[AREA].name == "area"
    x = np.tile(winner.lowest, (3, 1))
    x[1:, AREA] = np.nan, MEDIAN_AREA
    at_lowest, at_gap, at_median = winner.predict(x).values
    assert at_gap == pytest.approx(at_median)
    assert at_gap > at_lowest
