"""The family calls LightGBM's C API, and must predict as its Python package does."""

import importlib.machinery
import pickle
import subprocess
import sys
from dataclasses import replace

import lightgbm
import numpy as np
import pytest
from tui_eval_builtin.families.nonlinear import lightgbm as family_module
from tui_eval_builtin.families.nonlinear import lightgbm_booster
from tui_eval_builtin.families.nonlinear.lightgbm import LightGbm

from tests import samples
from tests.samples import dataset_of, rows_of
from tui_eval._core.data.dataset import Feature
from tui_eval._core.data.preprocessing import prepare
from tui_eval._core.models.fitting import encoding_for, fit_models
from tui_eval.api import fit_model


def generated(**options):
    """With positive features: the family moves others clear of 0, and the peer does not."""
    dataset = samples.generated(**options)
    return replace(dataset, x=dataset.x + 10)


NEW = generated(seed=1).x


def peer_of(rows, rounds, categories=(), **parameters):
    objective = {0: "regression", 2: "binary"}.get(rows.classes, "multiclass")
    parameters |= {"objective": objective, "seed": rows.seed, "verbosity": -1, "num_threads": 1}
    if rows.classes > 2:
        parameters["num_class"] = rows.classes
    data = lightgbm.Dataset(rows.x, rows.y, categorical_feature=list(categories))
    return lightgbm.train({**parameters, "force_row_wise": True}, data, rounds)


def as_the_peer_gives(predicted):
    return predicted[:, 1] if predicted.ndim == 2 and predicted.shape[1] == 2 else predicted


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_each_size_is_the_peer_stopped_at_that_round(classes):
    rows, sizes = rows_of(generated(rows=300, classes=classes)), (12, 1, 5, 12)
    peer = peer_of(rows, 12)
    grid = fit_models([LightGbm(size=size) for size in sizes], rows).predict(NEW)
    for size, predicted in zip(sizes, grid, strict=True):
        expected = peer.predict(NEW, num_iteration=size)
        np.testing.assert_allclose(as_the_peer_gives(predicted), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"rate": 0.5}, {"learning_rate": 0.5}),
        ({"leaves": 3}, {"num_leaves": 3}),
        ({"min_leaf": 70}, {"min_data_in_leaf": 70}),
        ({"columns": 0.4}, {"feature_fraction": 0.4}),
        ({"sample": 0.6}, {"bagging_fraction": 0.6, "bagging_freq": 1}),
        ({"l2": 30}, {"lambda_l2": 30}),
        ({"extra_trees": True}, {"extra_trees": True}),
        ({"bins": 5}, {"max_bin": 5}),
    ],
    ids=str,
)
def test_an_option_is_the_peers_parameter(ours, theirs):
    rows = rows_of(generated(rows=300), seed=7)
    predicted = fit_model(LightGbm(size=6, **ours), rows).predict(NEW)
    np.testing.assert_allclose(predicted, peer_of(rows, 6, **theirs).predict(NEW), atol=1e-6)
    assert not np.allclose(predicted, fit_model(LightGbm(size=6), rows).predict(NEW))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {"categories": [0], "min_data_per_group": 21}),
        (
            {"min_group": 90, "cat_smooth": 1},
            {"categories": [0], "min_data_per_group": 90, "cat_smooth": 1},
        ),
        ({"categories": "order"}, {}),
    ],
    ids=str,
)
def test_categories_arrive_as_codes_and_gaps_as_they_are(ours, theirs):
    rng = np.random.default_rng(0)
    level, number = rng.integers(12, size=400), rng.normal(10, size=400)
    number[rng.random(400) < 0.2] = np.nan
    y = level % 3 + np.nan_to_num(number, nan=14) + rng.normal(size=400)
    features = Feature("town", tuple("abcdefghijkl")), Feature("age")
    dataset = dataset_of(np.c_[np.eye(12)[level], number], y, features=features)
    family = LightGbm(size=8, **ours)
    rows = prepare(dataset, np.ones(400, int), 0, encoding_for([family]))[0]
    np.testing.assert_array_equal(rows.x, np.c_[level, number])
    asked = np.vstack([rows.x, [np.nan, 10]])
    expected = peer_of(rows, 8, **theirs).predict(asked)
    np.testing.assert_allclose(fit_model(family, rows).predict(asked), expected, atol=1e-6)


def test_a_wild_value_leaves_the_rest_of_its_column_usable():
    x = np.r_[-3e38, np.linspace(1, 2, 199)]
    model = fit_model(LightGbm(size=1, rate=1), rows_of(dataset_of(x, x > 1.5)))
    np.testing.assert_allclose(model.predict(np.array([[1.1], [1.9]])), [0, 1], atol=1e-6)


def test_a_round_without_a_split_does_not_shift_the_sizes():
    data = generated(rows=100)
    x = data.x.copy()
    x[:, 1:] = np.arange(100)[:, None] < 5  # No cut of these leaves 20 rows on each side.
    rows = rows_of(replace(data, x=x))
    grid = [LightGbm(size=size, columns=0.3) for size in range(1, 12)]
    together, alone = (fit_models(grid, rows, plainly=each).predict(x) for each in (False, True))
    np.testing.assert_allclose(together, alone, atol=1e-12)
    assert 1 < len(np.unique(alone, axis=0)) < len(grid)


@pytest.mark.slow
@pytest.mark.parametrize("size", [3, 700], ids=["short", "over a megabyte"])
def test_a_saved_model_is_text_that_the_peer_reads(size):
    rows = rows_of(generated(rows=150, classes=2, noise=9))
    model = fit_model(LightGbm(size=size, rate=0.01, min_leaf=2), rows)
    saved = pickle.dumps(model)
    text = saved[saved.index(b"tree\nversion=") : saved.index(b"end of parameters\n") + 18]
    expected = lightgbm.Booster(model_str=text.decode()).predict(NEW)
    np.testing.assert_allclose(model.predict(NEW)[:, 1], expected, atol=1e-12)
    np.testing.assert_array_equal(pickle.loads(saved).predict(NEW), model.predict(NEW))


def test_a_booster_that_sheds_its_training_state_predicts_the_same(monkeypatch):
    rows = rows_of(generated(rows=200))
    expected = fit_model(LightGbm(size=5), rows).predict(NEW)
    monkeypatch.setattr(family_module, "_MOST_CELLS_HELD", 0)
    np.testing.assert_array_equal(fit_model(LightGbm(size=5), rows).predict(NEW), expected)


def test_without_openmp_the_family_names_the_package_to_install(tmp_path, monkeypatch):
    (tmp_path / "libpath.py").write_text("raise OSError('libgomp.so.1: cannot open')")
    broken = importlib.machinery.ModuleSpec("lightgbm", None, origin=str(tmp_path / "__init__.py"))
    monkeypatch.setattr(lightgbm_booster, "find_spec", lambda name: broken)
    lightgbm_booster.library.cache_clear()
    with pytest.raises(ValueError, match=r"install libgomp1.*libomp.*libgomp\.so\.1: cannot open"):
        LightGbm().traits()


@pytest.mark.slow
def test_a_fit_imports_neither_scikit_learn_nor_scipy():
    code = (
        "import sys; from tests.samples import generated, rows_of;"
        "from tui_eval_builtin.families.nonlinear import LightGbm;"
        "rows = rows_of(generated(classes=2)); LightGbm(size=2).fit(rows).predict(rows.x);"
        "print({'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
