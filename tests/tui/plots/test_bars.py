from tui_eval._core.scores.estimate import Estimate
from tui_eval._tui.plots.bars import BarScale


def test_a_bar_stands_where_its_numbers_do():
    assert BarScale(0, 10).bar(Estimate(4, 2, 8), 11) == "  ├─●───┤  "


def test_a_wild_candidate_gets_an_arrow_and_leaves_the_scale_alone():
    wild = Estimate(1e9, 1e8, 1e10)
    scale = BarScale.around([Estimate(2, 1, 3), Estimate(3, 2, 5), wild])
    assert scale == BarScale(1, 5)
    assert scale.bar(wild, 5) == "    →"


def test_a_partial_leader_is_on_the_scale():
    assert BarScale.around([Estimate(1), Estimate(20, 18, 22)]) == BarScale(1, 22)


def test_equal_scores_have_no_scale():
    assert BarScale.around([Estimate(0, 0, 0), Estimate(0, 0, 0), Estimate(None)]) is None


def test_ticks_tell_close_ends_apart():
    assert BarScale(1000.1, 1000.9).ticks(16) == "1000.1    1000.9"
