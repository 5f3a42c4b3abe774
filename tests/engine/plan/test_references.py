import numpy as np
import pytest

from tests.samples import generated
from tests.studies import plan_of
from tui_eval._core.data.references import History
from tui_eval._engine.plan.references import references_of

ROWS = np.arange(210)


@pytest.mark.parametrize(
    ("shops", "times", "groups", "gap", "lag"),
    [
        (7, ROWS // 7, None, 0, 1),
        (7, ROWS // 7, None, 3, 2),
        (7, ROWS // 7, None, 7, 2),
        (7, ROWS // 7, None, 8, 3),
        (7, ROWS // 7, ROWS // 14, 1, 3),
        (7, ROWS, None, 7, 2),
        (7, None, None, 14, 3),
        (1, ROWS, None, 7, 8),
        (1, None, ROWS // 5, 2, 11),
    ],
)
def test_the_default_lag_just_clears_the_gap(shops, times, groups, gap, lag):
    times = None if times is None else times.astype(float)
    names = tuple("abcdefg"[:shops])
    history = History(y=np.zeros(len(ROWS)), times=times, series=ROWS % shops, series_names=names)
    whole = generated(len(ROWS), times=times, groups=groups, history=history)
    for data in (whole, whole.take(np.delete(ROWS, 100))):
        (naive,) = references_of(plan_of(data, "linear", evaluators=f"time-ordered gap={gap}"))
        assert naive.lag == lag
