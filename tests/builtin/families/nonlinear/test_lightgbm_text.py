"""A booster's text is read as LightGBM reads it, or refused before the library can crash on it."""

import re

import numpy as np
import pytest
from tui_eval_builtin.families.nonlinear.lightgbm_booster import BinnedRows, Booster

RNG = np.random.default_rng(0)
X = np.column_stack([RNG.normal(size=200), RNG.integers(40, size=200)])
X[::9, 0] = np.nan


@pytest.fixture(scope="module")
def text():
    y = (np.nan_to_num(X[:, 0]) > 0) + X[:, 1] % 2
    settings = {"objective": "multiclass", "num_class": 3, "min_data_in_leaf": 3, "cat_smooth": 1}
    settings |= {"categorical_feature": 1, "min_data_per_group": 2}
    booster = Booster(BinnedRows(X, y, settings), settings)
    booster.train(2)
    return booster.__getstate__()["text"]


def loaded(text):
    booster = object.__new__(Booster)
    booster.__setstate__({"text": text})
    return booster


@pytest.mark.slow
def test_the_checked_text_scores_as_lightgbms_own_package_scores_the_original(text):
    import lightgbm

    expected = lightgbm.Booster(model_str=text.decode()).predict(X, raw_score=True)
    np.testing.assert_array_equal(loaded(text).scores(X, 0, 2, 3), expected)
    np.testing.assert_array_equal(
        loaded(**loaded(text).__getstate__()).scores(X, 0, 2, 3), expected
    )


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *(("left_child", value) for value in ("0", "9999", "-9999", "x", "")),
        *((key, "99999") for key in ("split_feature", "num_leaves", "num_cat", "cat_boundaries")),
        ("num_tree_per_iteration", "0"),
        ("cat_threshold", "1 1"),
        ("leaf_value", "1e"),
        ("is_linear", "1"),
    ],
)
def test_a_damaged_number_is_refused(text, key, value):
    damaged = re.sub(rf"\n{key}=\S+".encode(), f"\n{key}={value}".encode(), text, count=1)
    with pytest.raises(ValueError, match="damaged"):
        loaded(damaged)


def test_a_text_that_was_cut_short_is_refused(text):
    for length in range(0, text.index(b"end of trees"), 97):
        with pytest.raises(ValueError, match="damaged"):
            loaded(text[:length])


def test_scores_are_never_written_past_their_array(text):
    with pytest.raises(ValueError, match="3 outputs, not 1"):
        loaded(text).scores(X, 0, 2, 1)
