"""Columns whose squares overflow or vanish give the result of the rescaled column."""

from dataclasses import replace

import numpy as np
import pytest

from tests.builtin.families.linear.awkward import awkward
from tests.samples import block_of, generated, rows_of
from tests.studies import catalogue
from tui_eval._core.models.fitting import fit_models, has_route
from tui_eval._engine.plan.plan import data_shape
from tui_eval._host.specs import build_grid
from tui_eval.api import KFold, LeaveOneOut, Scaling

each_unit = pytest.mark.parametrize("unit", [1e-170, 1e160])
FOR_NUMBERS = ["linear", "ridge alpha=1", "polynomial degree=2", "subset size=2", "pls size=2"]
FOR_NUMBERS += ["huber", "poisson alpha=1"]
FOR_CLASSES = ["logistic c=1", "lda", "naive-bayes"]
FOR_BOTH = [
    *("lasso alpha=0.05", "spline basis=5 nu=0.1", "kernel alpha=1", "knn k=3", "tree depth=2"),
    *("forest size=2", "extra-trees size=2", "gradient-boosting size=2", "svm c=1"),
    *("lightgbm size=2 min-leaf=3", "mlp neurons=2", "bagging size=2", "boosting size=2"),
]
CASES = [
    *((spec, 0) for spec in [*FOR_NUMBERS, "rbf centres=4", *FOR_BOTH]),
    *((spec, 2) for spec in [*FOR_CLASSES, *FOR_BOTH]),
]


def predictions(spec, dataset):
    """By the plain fit, and by the route over splits where there is one."""
    grid = [each.instance for each in build_grid(spec, catalogue(), data_shape(dataset))]
    rows = rows_of(dataset)
    try:
        with np.errstate(all="ignore"):
            answers = [fit_models(grid, rows).predict(rows.x)]
            if has_route(type(grid[0]), "predict_splits"):
                for resampling in (KFold(3), *[LeaveOneOut()] * (not dataset.classes)):
                    answers += grid[0].predict_splits(grid, block_of(dataset, resampling))
    except ValueError as error:
        pytest.fail(f"the fit failed: {error}")
    return np.concatenate(answers, axis=1)


def test_every_family_is_covered():
    names = {c.name for c in catalogue().of_kind("family", "ensemble") if c.origin == "tui-eval"}
    # `naive` predicts a column as it is, so its units do matter.
    assert names - {spec.split()[0] for spec, _ in CASES} == {"sklearn:", "naive"}


@pytest.mark.slow
@each_unit
@pytest.mark.parametrize(("spec", "classes"), CASES)
def test_one_extreme_column_changes_nothing(spec, classes, unit):
    dataset = awkward("gaps", classes, rows=24)
    dataset = replace(dataset, y=abs(dataset.y)) if spec.startswith("poisson") else dataset
    extreme = replace(dataset, x=dataset.x * [unit, 1])
    np.testing.assert_allclose(predictions(spec, extreme), predictions(spec, dataset), atol=1e-6)


@pytest.mark.slow
@each_unit
@pytest.mark.parametrize(
    ("spec", "columns"),
    [("knn k=3 scale=false", 2), ("spline", 1), ("ridge", 30), ("lasso", 30), ("pls size=3", 30)],
)
def test_a_table_of_extreme_columns_gives_the_same_fit(spec, columns, unit):
    dataset = generated(rows=20, columns=columns)
    extreme = replace(dataset, x=dataset.x * unit)
    np.testing.assert_allclose(predictions(spec, extreme), predictions(spec, dataset), atol=1e-6)


@each_unit
@pytest.mark.filterwarnings("error")
def test_the_deviation_of_an_extreme_column_is_right(unit):
    x = np.c_[np.array([1.0, 2, 6]) * unit, np.full(3, unit), [1, 2, 6]]
    deviation = np.std([1, 1, 2, 6])
    scale = Scaling.of(x, np.array([2.0, 1, 1])).scale
    np.testing.assert_allclose(scale, [deviation * unit, np.inf, deviation])


@each_unit
def test_default_grids_are_told_the_deviation_of_an_extreme_target(unit):
    dataset = generated()
    with np.errstate(all="ignore"):
        shape = data_shape(replace(dataset, y=dataset.y * unit))
    assert shape.target_deviation / unit == pytest.approx(dataset.y.std())
