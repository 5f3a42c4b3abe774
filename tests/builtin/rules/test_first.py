import numpy as np
import pytest
from tui_eval_builtin.rules.first import First

from tui_eval.api import Standings


@pytest.mark.parametrize(
    ("losses", "winner"),
    [([1.14, 1.1, 1.0], 0), ([1.16, 1.1, 1.0], 2), ([np.inf, 2, 3], 1), ([-0.8, -0.9, 0], 0)],
)
def test_the_first_candidate_wins_unless_it_is_well_behind(losses, winner):
    standings = Standings(
        losses=np.array(losses), standard_error=float, simplest=lambda marked: marked.argmax()
    )
    assert First().choose(standings) == winner
