import numpy as np
from tui_eval_builtin.combiners.average import Average

from tui_eval.api import Members


def test_those_near_the_lowest_loss_weigh_the_same_and_the_rest_nothing():
    values = np.array([[1.2, 1.2], [-1.0, 1.0], [1.3, 1.3], [9.0, 0.0]])
    members = Members(values=values, grids=np.arange(4), loss=lambda v: np.abs(v).mean(axis=1))
    assert Average().weights(members).tolist() == [1, 1, 0, 0]
    assert Average(within=0).weights(members).tolist() == [0, 1, 0, 0]
