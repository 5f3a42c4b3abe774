"""Every fast route gives what refitting each candidate alone on each split gives."""

import math
from dataclasses import replace

import numpy as np
import pytest
from tui_eval_builtin.families.linear import Lasso, Linear, Logistic, Pls, Polynomial, Ridge, Spline
from tui_eval_builtin.families.linear.routes import layout, leave_one_out
from tui_eval_builtin.families.linear.routes.parts import Folds, Samples, batches

from tests.builtin.families.linear.awkward import FAULTS, awkward, by_route, plain_refits
from tests.samples import block_of, dataset_of, generated
from tui_eval._core.splitting.block import Block
from tui_eval.api import Bootstrap, Holdout, KFold, LeaveOneOut, Split, TimeOrdered

pytestmark = pytest.mark.slow

RESAMPLINGS = [
    KFold(4, repeats=2),
    Holdout(repeats=2),
    LeaveOneOut(),
    Bootstrap(14),
    TimeOrdered(2),
]
GRIDS = {
    "linear": [Linear()],
    "ridge": [Ridge(alpha=alpha) for alpha in (10, 1e-2, 1e4)],
    "lasso": [Lasso(alpha=alpha) for alpha in (0.3, 0.01, 50)],
    "pls": [Pls(size=size) for size in (2, 1, 30)],
    "polynomial": [Polynomial(degree=degree) for degree in (2, 0, 1)],
    "spline": [
        Spline(basis=6, nu=0.1),
        Spline(basis=5, penalty="first", nu=2),
        Spline(basis=6, nu=1e4),
        Spline(basis=7, penalty="weights", nu=0.5),
    ],
}
each_resampling = pytest.mark.parametrize("resampling", RESAMPLINGS, ids=repr)


def assert_agree(grid, block, tolerance=1e-8):
    np.testing.assert_allclose(
        by_route(grid, block), plain_refits(grid, block), rtol=tolerance, atol=tolerance
    )


@pytest.fixture
def refits(monkeypatch):
    """The splits that a route hands back."""
    handed_back, refit = [], layout.refit

    def counted(grid, block, split):
        handed_back.append(split)
        return refit(grid, block, split)

    monkeypatch.setattr(layout, "refit", counted)
    monkeypatch.setattr(leave_one_out, "refit", counted)
    return handed_back


@each_resampling
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("family", GRIDS)
def test_regression_routes_equal_refits(family, fault, resampling):
    assert_agree(GRIDS[family], block_of(awkward(fault), resampling))


@each_resampling
@pytest.mark.parametrize(
    ("fault", "classes"), [("all", 2), ("all", 3), ("wide", 2), ("repeated", 3), ("scaled", 2)]
)
def test_logistic_route_equals_refits(fault, classes, resampling):
    dataset = awkward(fault, classes, rows=24)
    assert_agree([Logistic(c=5), Logistic(c=0.05)], block_of(dataset, resampling), 1e-6)


@pytest.mark.parametrize("classes", [2, 3])
def test_logistic_route_serves_parts_that_lack_a_class(classes):
    dataset = generated(30, classes=2)
    y = np.where(np.arange(30) == 7, classes - 1, dataset.y * (classes - 2))
    block = block_of(dataset_of(dataset.x, y, classes), KFold(5))
    assert_agree([Logistic(c=1), Logistic(c=math.inf)], block, 1e-6)


@each_resampling
@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("penalty", ["second", "first", "weights"])
def test_one_feature_splines_equal_refits_from_rough_to_flat(penalty, gaps, resampling):
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 2.5, 40)
    y = np.floor(2 * x) % 2 + rng.normal(0, 0.3, 40)
    x[rng.random(40) < 0.2 * gaps] = np.nan
    grid = [Spline(basis=15, penalty=penalty, nu=nu) for nu in (1e-4, 1, 1e7)]
    assert_agree([*grid, Spline(basis=4)], block_of(dataset_of(x, y), resampling))


@each_resampling
def test_high_degrees_on_a_skewed_feature_equal_refits(resampling):
    rng = np.random.default_rng(2)
    x = rng.gamma(4, 25, 60)
    block = block_of(dataset_of(x, 1000 / x + rng.normal(size=60)), resampling)
    assert_agree([Polynomial(degree=degree) for degree in (1, 4, 9)], block)


@pytest.mark.parametrize("family", GRIDS)
@pytest.mark.parametrize("resampling", [KFold(4), LeaveOneOut()], ids=repr)
def test_a_wild_value_in_a_held_out_row_costs_no_digits(family, resampling):
    dataset = generated(24, 1)
    dataset.x[3] = 1e9
    assert_agree(GRIDS[family], block_of(dataset, resampling), 1e-7)


@pytest.mark.parametrize("family", ["linear", "ridge"])
def test_nearly_collinear_columns_equal_refits(family):
    dataset = generated(40, 3)
    dataset.x[:, 2] = dataset.x[:, 0] + 1e-5 * dataset.x[:, 2]
    grid = [Ridge(alpha=1e-9)] if family == "ridge" else [Linear()]
    assert_agree(grid, block_of(dataset, KFold(5)))


@pytest.mark.parametrize("family", GRIDS)
@pytest.mark.parametrize("columns", [1, 2])
def test_splits_of_no_standard_kind_equal_refits(family, columns):
    rows = np.arange(30)
    splits = [
        Split(test=np.array([4])),
        Split(train=rows[1:], test=np.array([7, 0])),
        Split(test=np.array([9, 2, 9])),
        Split(train=rows, test=rows[:0]),
        Split(train=np.r_[rows[:20], 3, 3]),
        Split(train=rows[10:25], test=rows[:3]),
    ]
    dataset = generated(30, columns)
    dataset.x[[2, 11], 0] = np.nan
    assert_agree(GRIDS[family], Block(dataset, splits, range(6), all_rows=False))


@pytest.mark.parametrize("resampling", [KFold(), LeaveOneOut(), Bootstrap(30)], ids=repr)
@pytest.mark.parametrize("family", ["linear", "ridge", "lasso", "polynomial"])
def test_gaps_and_categories_are_served_without_refits(family, resampling, refits):
    dataset = awkward("categories", rows=120)
    dataset.x[::7, 0] = np.nan
    dataset.x[:40:4, 2:5] = [1, 0, 0]
    by_route(GRIDS[family], block_of(dataset, resampling))
    # Only the row with a level of its own has leverage 1.
    assert refits == ([20] if (family, resampling) == ("polynomial", LeaveOneOut()) else [])


def test_a_spline_refits_only_the_rows_that_set_its_knots(refits):
    dataset = generated(50, 1)
    grid = [Spline(basis=30, nu=nu) for nu in np.logspace(-5, 6, 12)]
    by_route(grid, block_of(dataset, Bootstrap(50)))
    assert refits == []
    by_route(grid[5:], block_of(dataset, LeaveOneOut()))
    assert refits == sorted([dataset.x.argmin(), dataset.x.argmax()])


@each_resampling
def test_batched_medians_equal_each_splits_own(resampling):
    dataset = awkward("gaps")
    sparse = np.where(np.arange(len(dataset)) == 30, 4.0, np.nan)
    x = np.column_stack([dataset.x, sparse, np.full(len(dataset), np.nan)])
    block = block_of(dataset_of(x, dataset.y), resampling)
    batched = np.vstack([parts.fills(block) for parts in batches(block, 7)])
    np.testing.assert_array_equal(batched, [block.fills(split) for split in range(len(block))])


def test_repeats_of_kfold_are_recognised_as_folds_and_bootstraps_as_samples():
    def kinds(resampling):
        return [(type(p), len(p)) for p in batches(block_of(generated(), resampling), 100)]

    assert kinds(KFold(5, repeats=2)) == [(Folds, 5), (Folds, 5)]
    assert kinds(Bootstrap(130)) == [(Samples, 100), (Samples, 30)]


@pytest.mark.parametrize("family", GRIDS)
def test_a_held_out_target_never_reaches_its_own_prediction(family):
    dataset = generated(30, 1)
    changed = replace(dataset, y=dataset.y + 100 * (np.arange(30) == 4))
    before, after = (
        by_route(GRIDS[family], block_of(d, LeaveOneOut())) for d in (dataset, changed)
    )
    np.testing.assert_allclose(after[:, 4], before[:, 4], atol=1e-9)
    assert not np.allclose(after[:, 5], before[:, 5])
