"""What holds for every nonlinear family and both ensembles."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from tests.builtin.families.nonlinear.tied_tables import (
    assert_grid_equals_plain_fits,
    awkward,
    with_gaps_filled,
)
from tests.samples import dataset_of, generated, rows_of
from tui_eval._host.loading import load_plugins
from tui_eval._host.specs import build_grid
from tui_eval.api import DataShape, fit_model

pytestmark = pytest.mark.filterwarnings("error")

CATALOGUE = load_plugins()
SPECS = [
    "knn k=4",
    "tree min-leaf=1",
    "tree min-leaf=3",
    "mlp neurons=3",
    "naive-bayes",
    "svm c=1",
    "forest size=5",
    "gradient-boosting size=5",
    "extra-trees size=5",
    "lightgbm size=5 min-leaf=3",
    "bagging size=4",
    "bagging size=3 sampling=disjoint base=knn base.k=2",
    "boosting size=8",
    "boosting size=4 base=knn",
]
GRIDS = [
    "knn k=7,1,2,30 scale=true,false",
    "tree depth=3,none,1,30 min-leaf=1,4",
    "forest size=4,1,3",
    "gradient-boosting size=3,1 rate=0.1,1",
    "extra-trees size=4,1,3 min-leaf=1,3",
    "lightgbm size=3,1 min-leaf=2,9 bins=4,255",
    "bagging size=3,1,2 sampling=bootstrap,disjoint base=tree,knn",
    "boosting size=6,1,3 vote=log-odds,accuracy base=tree,knn",
]


def grid_of(spec, rows=40, columns=3, classes=2):
    ranges = np.ones(columns)
    shape = DataShape(
        rows=rows, columns=columns, classes=classes, ranges=ranges, target_deviation=1
    )
    return [candidate.instance for candidate in build_grid(spec, CATALOGUE, shape)]


every_family_and_task = pytest.mark.parametrize(
    ("family", "classes"),
    [
        pytest.param(family, classes, id=f"{spec}-{classes}")
        for spec in SPECS
        for family in grid_of(spec)
        for classes in (0, 3)
        if classes or "regression" in family.traits().tasks
    ],
)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("spec", GRIDS)
def test_a_grid_gives_each_candidates_plain_fit(spec, classes, seed):
    counts = np.random.default_rng(seed).poisson(1.5, 40)
    rows, asked = with_gaps_filled(awkward(seed, classes), counts, seed)
    assert_grid_equals_plain_fits(grid_of(spec), rows, asked)


@pytest.mark.slow
@every_family_and_task
def test_whole_weights_equal_repeated_rows(family, classes):
    rows, asked = with_gaps_filled(awkward(1, classes), np.arange(40) % 4)
    np.testing.assert_allclose(
        fit_model(family, rows).predict(asked),
        fit_model(family, rows.repeated()).predict(asked),
        atol=1e-9,
    )


@pytest.mark.slow
@every_family_and_task
@pytest.mark.parametrize(("unit", "offset"), [(1e14, 0), (1e-12, 0), (0.1, 0), (1, 2.0**40)])
def test_units_and_offsets_change_nothing(family, classes, unit, offset):
    data = generated(rows=90, classes=classes)
    x = (data.x * 8).round()
    moved = x * [unit, 1, 1] + [offset, 0, 0]
    before, after = (
        fit_model(family, rows_of(dataset_of(each[:64], data.y[:64], classes))).predict(each)
        for each in (x, moved)
    )
    np.testing.assert_allclose(after, before, atol=1e-6)


@every_family_and_task
def test_constant_columns_alone_give_one_finite_prediction(family, classes):
    data = generated(rows=30, classes=classes)
    model = fit_model(family, rows_of(replace(data, x=np.full((30, 3), 0.1))))
    predicted = model.predict(data.x)
    assert np.isfinite(predicted).all()
    np.testing.assert_allclose(predicted, np.broadcast_to(predicted[0], predicted.shape))


@pytest.mark.parametrize("spec", [spec for spec in SPECS if spec != "naive-bayes"])
def test_a_constant_target_is_predicted(spec):
    data = replace(generated(rows=30), y=np.full(30, 0.7))
    np.testing.assert_allclose(fit_model(grid_of(spec)[0], rows_of(data)).predict(data.x), 0.7)


@pytest.mark.slow
@pytest.mark.parametrize("absent", range(3))
@pytest.mark.parametrize("spec", [*SPECS, "sklearn:sklearn.naive_bayes.GaussianNB"])
def test_class_columns_stay_aligned_when_a_class_is_absent(spec, absent):
    y = np.arange(90) % 3
    data = dataset_of(y + np.arange(90) // 9 / 100, y, classes=3)
    predicted = fit_model(grid_of(spec)[0], rows_of(data, 1 * (y != absent))).predict(data.x)
    assert (predicted.argmax(axis=1) == y).tolist() == (y != absent).tolist()


@every_family_and_task
def test_a_pickled_model_predicts_the_same(family, classes):
    rows, asked = with_gaps_filled(awkward(2, classes))
    model = fit_model(family, rows)
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.predict(asked), model.predict(asked))


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted({spec.split()[0] for spec in SPECS}))
def test_a_default_grid_fits_a_dozen_rows(name):
    rows = rows_of(generated(rows=9, classes=2))
    grid = grid_of(name, rows=12)
    for family in (grid[0], grid[-1]):
        predicted = fit_model(family, rows).predict(rows.x)
        assert predicted.shape == (9, 2)
        assert np.isfinite(predicted).all()


def test_a_default_forest_has_one_size():
    assert len(grid_of("forest")) == 1


@pytest.mark.parametrize(
    ("columns", "classes", "rounds"), [(30, 2, 200), (64, 10, 100), (7000, 2, 25), (7000, 14, 5)]
)
def test_default_gradient_boosting_takes_fewer_rounds_on_wide_data(columns, classes, rounds):
    assert (
        max(family.size for family in grid_of("gradient-boosting", 64, columns, classes)) == rounds
    )
