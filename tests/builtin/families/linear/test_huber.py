import lightgbm
import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import huber
from tui_eval_builtin.families.linear.huber import Huber
from tui_eval_builtin.families.linear.naive import Naive
from tui_eval_builtin.families.nonlinear.lightgbm import LightGbm

from tests.samples import dataset_of, rows_of

RNG = np.random.default_rng(0)
X = RNG.normal(size=(201, 3)) * (1, 5, 20) + 100
MEANS = X @ (2, -1, 0.1)
Y = MEANS + RNG.standard_t(1.5, len(X))
ROWS = rows_of(dataset_of(X, Y))


@pytest.mark.parametrize(("alpha", "cut"), [(0, 2), (0.01, 1), (1, 1)])
def test_it_minimises_the_penalised_loss_at_the_cut_of_its_own_residuals(alpha, cut):
    predicted = Huber(alpha=alpha, cut=cut).fit(ROWS).predict(X)
    limit, z = cut * np.median(np.abs(Y - predicted)), (X - X.mean(axis=0)) / X.std(axis=0)

    def loss(w):
        return 2 * huber(limit, Y - w[0] - z @ w[1:]).mean() + alpha * w[1:] @ w[1:]

    best = minimize(loss, [np.median(Y), 0, 0, 0], tol=1e-10).x
    assert predicted == pytest.approx(best[0] + z @ best[1:], abs=1e-3)


def test_a_wild_target_does_not_move_it():
    wild = rows_of(dataset_of(X, np.r_[1e6, Y[1:]]))
    assert Huber(alpha=0).fit(wild).predict(X) == pytest.approx(MEANS, abs=0.6)


def test_boosting_with_the_same_loss_is_that_of_the_lightgbm_package():
    options = {"objective": "huber", "alpha": np.median(np.abs(Y - np.median(Y))), "verbose": -1}
    peer = lightgbm.train(options, lightgbm.Dataset(X, Y), 20).predict(X)
    assert LightGbm(size=20, objective="huber").fit(ROWS).predict(X) == pytest.approx(
        peer, abs=1e-3
    )


def test_naive_repeats_the_feature_that_it_names():
    name = ROWS.columns.feature_names[1]
    assert Naive(column=name).fit(ROWS).predict(X).tolist() == X[:, 1].tolist()
    with pytest.raises(ValueError, match="no numeric feature last-value"):
        Naive(column="last-value").fit(ROWS)
