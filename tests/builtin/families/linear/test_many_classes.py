import tracemalloc

import numpy as np
import pytest
from tui_eval_builtin.families.linear import Logistic
from tui_eval_builtin.families.linear.solvers.log_loss import LogLossObjective

from tests.samples import dataset_of, rows_of
from tui_eval.api import fit_model


@pytest.mark.slow
def test_logistic_regression_needs_memory_for_its_hessian_and_little_more():
    # Memory that grew as classes⁴ would be 180 MB here, and 6 GB at 200 classes.
    y = np.arange(810) % 80
    rows = rows_of(dataset_of(np.random.default_rng(0).normal(size=(810, 3)) + y[:, None], y, 80))
    tracemalloc.start()
    model = fit_model(Logistic(), rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.facts().converged
    assert peak < 30e6


@pytest.mark.parametrize("classes", [2, 3, 7])
def test_the_hessian_is_the_derivative_of_the_gradient(classes):
    rng = np.random.default_rng(0)
    loss = LogLossObjective(
        rng.normal(size=(3, 40)), np.arange(40) % classes, rng.dirichlet(np.ones(40))
    )
    point = rng.normal(size=3 * (classes - 1))
    steps = 1e-6 * np.eye(len(point))
    differences = (loss.evaluate(point + steps)[1] - loss.evaluate(point - steps)[1]) / 2e-6
    np.testing.assert_allclose(loss.hessian(point), differences, atol=1e-8)
