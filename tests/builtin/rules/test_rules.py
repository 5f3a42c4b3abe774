import math

import numpy as np
import pytest
from tui_eval_builtin.rules import Best, OneStandardError

from tui_eval.api import Standings


def standings(losses, errors):
    """The first candidate is the simplest."""
    return Standings(
        losses=np.array(losses),
        standard_error=errors.__getitem__,
        simplest=lambda marked: int(marked.argmax()),
    )


def test_equal_scores_go_to_the_simpler_candidate():
    assert Best().choose(standings([math.inf, 0.5, 0.1 + 0.2, 0.3], [])) == 2


@pytest.mark.parametrize(("error", "winner"), [(0.0, 3), (0.15, 2), (0.35, 1), (math.nan, 3)])
def test_one_se_uses_the_standard_error_of_the_best(error, winner):
    table = standings([math.inf, 0.5, 0.3, 0.2, 0.25], [9, 9, 9, error, 9])
    assert OneStandardError().choose(table) == winner
