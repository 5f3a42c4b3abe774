from types import SimpleNamespace

import numpy as np
import pytest
from tui_eval_builtin.searches.race import Race


def behind_in(count):
    """Of 500 resamples, against a leader whose loss is always 0."""
    return np.where(np.arange(500) < count, 1.0, -1.0)


def survivors(*losses, rows=60, groups=None, grids=None, blend=None, own=None):
    count = len(losses) + 1
    interim = SimpleNamespace(
        losses=np.array([np.zeros(500), *losses]),
        grids=np.array(grids or range(count)),
        rows=rows,
        groups=groups,
        row_losses=lambda candidate: own,
        blend_weights=lambda: np.array(blend or [0] * count),
    )
    return Race().survivors(interim).tolist()


def test_a_candidate_goes_once_it_is_behind_in_99_percent_of_resamples():
    assert survivors(behind_in(494), behind_in(495), np.zeros(500)) == [True, True, False, True]


@pytest.mark.parametrize(
    ("known", "drops"),
    [
        ({"rows": 49}, False),
        ({"rows": 50}, True),
        ({"groups": 19}, False),
        ({"groups": 20}, True),
        ({"own": np.repeat([0.0, 1.0], [51, 9])}, False),
        ({"own": np.repeat([0.0, 1.0], [49, 11])}, True),
        ({"own": np.zeros(1000), "rows": 1000}, True),
    ],
)
def test_it_waits_for_enough_rows_groups_and_mistakes(known, drops):
    assert survivors(behind_in(500), **known) == [True, not drops]


def test_a_grid_that_adds_to_the_blend_races_among_itself():
    ones = np.ones(500)
    losses = ones, ones + behind_in(400) / 10, 2 * ones, ones
    kept = survivors(*losses, grids=[0, 1, 1, 1, 2], blend=[0.7, 0.3, 0, 0, 0])
    assert kept == [True, True, True, False, False]
