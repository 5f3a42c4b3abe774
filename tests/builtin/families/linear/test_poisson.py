import numpy as np
import pytest
from numpy.testing import assert_allclose
from tui_eval_builtin.metrics.poisson_deviance import PoissonDeviance

from tests.samples import dataset_of, with_info
from tests.spies import fitted

ROWS = 200
RNG = np.random.default_rng(0)
X, NEW = RNG.normal(size=(ROWS, 3)) * [1, 10, 0.1], RNG.normal(size=(20, 3)) * [1, 10, 0.1]
Y = RNG.poisson(np.exp(0.3 + X @ [0.6, 0.03, 0])).astype(float)
WEIGHTS = RNG.lognormal(size=ROWS)


@pytest.mark.parametrize("alpha", [0, 30])
@pytest.mark.parametrize("weights", [None, WEIGHTS / WEIGHTS.mean()], ids=["plain", "weighted"])
def test_it_agrees_with_scikit_learn(alpha, weights):
    from sklearn.linear_model import PoissonRegressor
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(X, sample_weight=weights)
    penalty = alpha * np.average(Y, weights=weights) / ROWS
    peer = PoissonRegressor(alpha=penalty, solver="newton-cholesky", tol=1e-12)
    peer.fit(scaler.transform(X), Y, weights)
    predict = fitted(f"poisson alpha={alpha}", with_info(dataset_of(X, Y), weights=weights))[2]
    assert_allclose(predict(NEW), peer.predict(scaler.transform(NEW)), rtol=1e-7)


@pytest.mark.parametrize("spec", ["poisson alpha=9", "lightgbm objective=tweedie size=9"])
@pytest.mark.parametrize("unit", [2.0**-300, 2.0**300])
def test_the_unit_of_the_target_does_not_matter(spec, unit):
    plain, scaled = (fitted(spec, dataset_of(X, Y * each))[2](NEW) for each in (1, unit))
    assert_allclose(scaled / unit, plain, rtol=1e-6)


def test_a_level_with_no_counts_gets_a_mean_of_about_zero():
    level = np.arange(ROWS) < 30
    predict = fitted("poisson alpha=0", dataset_of(level, np.where(level, 0, Y)))[2]
    assert_allclose(predict([[1], [0]]), [0, Y[30:].mean()], atol=1e-6)


@pytest.mark.parametrize("objective", ["poisson", "tweedie"])
def test_lightgbm_s_losses_for_counts_agree_with_its_own_interface(objective):
    import lightgbm

    x, y = np.abs(X) + 1, Y / Y.mean()
    options = {"objective": objective, "num_leaves": 4, "verbose": -1, "num_threads": 1}
    peer = lightgbm.train(options, lightgbm.Dataset(x, y), 20)
    predict = fitted(f"lightgbm objective={objective} leaves=4 size=20", dataset_of(x, y))[2]
    assert_allclose(predict(x), peer.predict(x), rtol=1e-5)


def test_the_deviance_agrees_with_scikit_learn():
    from sklearn.metrics import mean_poisson_deviance

    predictions = dataset_of(X, Y).paired(np.s_[:], WEIGHTS, None)
    assert PoissonDeviance().score(predictions) == pytest.approx(mean_poisson_deviance(Y, WEIGHTS))


def test_a_prediction_of_zero_or_less_costs_much_but_not_everything():
    predictions = dataset_of([0, 1, 2], [1.0, 1.0, 0.0]).paired(
        np.s_[:], np.array([0, -3.0, -3]), None
    )
    cost = 2 * (np.log(1e6) - 1)
    assert_allclose(PoissonDeviance().losses(predictions), [cost, cost, 0], rtol=1e-6)
