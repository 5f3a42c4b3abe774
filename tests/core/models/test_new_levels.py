import numpy as np
import pytest

from tui_eval._core.data.dataset import Feature
from tui_eval._core.models.new_levels import averaging_new_levels, level_shares

FEATURES = Feature("plan", ("", "a", "b")), Feature("age"), Feature("shop", ("", "s"), coded=True)
X = np.array(
    [[1, 0, 0, 5, 0], [0, 1, 0, 6, 1], [0, 1, 0, 7, 1], [0, 0, 1, 8, 1], [0, 0, 1, 9, 1.0]]
)


def additive(x):
    return x[:, :4] @ [100, 10, 20, 1] + np.where(x[:, 4] == 1, 0, 1000)


def test_each_new_level_of_a_row_gets_its_own_categorys_mean_effect():
    shares = level_shares(X, FEATURES, np.ones(len(X), int))
    new = np.array([[0, 0, 0, 0, 1], [0, 1, 0, 0, -1], [0, 0, 0, 3, -1], [1, 0, 0, 0, 0.0]])
    plan, shop = (100 + 2 * 10 + 2 * 20) / 5, 1000 / 5
    expected = [plan, 10 + shop, plan + 3 + shop, 1100]
    assert averaging_new_levels(additive, new, FEATURES, shares) == pytest.approx(expected)


def test_a_model_that_was_saved_without_shares_counts_the_levels_equally():
    new = np.array([[0, 0, 0, 0, 1.0]])
    assert averaging_new_levels(additive, new, FEATURES, {}) == pytest.approx([130 / 3])
