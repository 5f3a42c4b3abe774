import math

import pytest
from scipy import stats

from tui_eval._core.scores.bounds import hoeffding_margin, rows_needed, vc_margin
from tui_eval._core.support.errors import InputError


def test_the_textbook_figures_come_out():
    assert hoeffding_margin(40) == pytest.approx(0.215, abs=5e-4)
    assert rows_needed(0.015) == 8198
    assert vc_margin(40, 3) == pytest.approx(1.86, abs=5e-3)


@pytest.mark.parametrize("margin", [0.3, 0.05, 0.001])
@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999])
def test_the_rows_needed_are_the_fewest_that_reach_the_margin(margin, confidence):
    rows = rows_needed(margin, confidence)
    assert hoeffding_margin(rows, confidence) <= margin < hoeffding_margin(rows - 1, confidence)


@pytest.mark.parametrize("rows", [10, 40, 1000])
def test_a_fair_coin_stays_within_the_margin_as_often_as_promised(rows):
    fewest_too_many = math.ceil(rows * (0.5 + hoeffding_margin(rows, 0.9)))
    assert 2 * stats.binom.sf(fewest_too_many - 1, rows, 0.5) <= 0.1


@pytest.mark.parametrize(
    ("function", "arguments", "named"),
    [
        (hoeffding_margin, (0,), "number of rows"),
        (hoeffding_margin, (10**400,), "number of rows"),
        (hoeffding_margin, (40, 95), "confidence"),
        (rows_needed, (0.0,), "margin"),
        (rows_needed, (1.5,), "margin"),
        (rows_needed, (math.nan,), "margin"),
        (vc_margin, (40, 0), "VC dimension"),
        (vc_margin, (40, 40), "below the number of rows"),
        (vc_margin, (40, 3, 1.0), "confidence"),
    ],
)
def test_bad_input_is_named(function, arguments, named):
    with pytest.raises(InputError, match=named):
        function(*arguments)
