import numpy as np
import pytest
from scipy.special import expit, log_expit
from tui_eval_builtin.families.linear.solvers.log_loss import LogLossObjective


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("size", [0, 0.01, 1, 30, 170, 400, 5000])
def test_the_loss_of_two_classes_is_scipys_however_wrong_every_row_is(size, weighted):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 1001)
    signs = np.sign(x)
    weights = rng.integers(1, 4, len(x)) if weighted else np.ones(len(x))
    shares = weights / weights.sum()
    slopes = np.array([[size], [-size]], dtype=float)
    values, gradients = LogLossObjective(x[None], (x > 0).astype(int), shares).evaluate(slopes)
    margins = slopes * x * signs
    assert values == pytest.approx(-log_expit(margins) @ shares, rel=1e-12)
    assert gradients[:, 0] == pytest.approx(-expit(-margins) @ (shares * x * signs), abs=1e-14)
