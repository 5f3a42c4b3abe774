from types import SimpleNamespace

import numpy as np
from scipy.optimize import nnls
from tui_eval_builtin.combiners.blend import GreedyBlend


def weights(values, truth, grids, rounds=20):
    members = SimpleNamespace(
        values=np.array(values, dtype=float),
        grids=np.array(grids),
        loss=lambda tried: np.square(tried - truth).mean(axis=1),
    )
    found = GreedyBlend(rounds=rounds).weights(members)
    return found / found.sum()


def test_errors_of_minus_one_and_three_cancel_at_three_to_one():
    assert weights([[-1], [3], [50]], 0, [0, 1, 2]).tolist() == [0.75, 0.25, 0]


def test_many_rounds_reach_the_least_squares_weights():
    errors = np.random.default_rng(0).normal(size=(4, 300)) * [[1], [1.5], [2], [3]]
    sum_to_one = np.vstack([errors.T, np.full(4, 1e6)])
    exact, _ = nnls(sum_to_one, np.append(np.zeros(300), 1e6))
    np.testing.assert_allclose(weights(errors, 0, range(4), rounds=500), exact, atol=0.01)


def test_each_of_several_grids_gives_one_member_and_a_lone_grid_any_number():
    errors = np.random.default_rng(0).normal(size=(4, 300))
    assert (weights(errors, 0, [0, 0, 1, 1]) > 0).reshape(2, 2).sum(axis=1).tolist() == [1, 1]
    assert weights(errors, 0, [0, 0, 0, 0]).all()
