from tui_eval._core.result import Estimate
from tui_eval._tui.plots.bars import Scale


def test_a_bar_stands_where_its_numbers_do():
    assert Scale(0, 10).bar(Estimate(4, 2, 8), 11) == "  ├─●───┤  "


def test_a_wild_candidate_gets_an_arrow_and_leaves_the_scale_alone():
    wild = Estimate(1e9, 1e8, 1e10)
    scale = Scale.around([Estimate(2, 1, 3), Estimate(3, 2, 5), wild])
    assert scale == Scale(1, 5)
    assert scale.bar(wild, 5) == "    →"


def test_a_partial_leader_is_on_the_scale():
    assert Scale.around([Estimate(1), Estimate(20, 18, 22)]) == Scale(1, 22)


def test_equal_scores_have_no_scale():
    assert Scale.around([Estimate(0, 0, 0), Estimate(0, 0, 0), Estimate(None)]) is None


def test_ticks_tell_close_ends_apart():
    assert Scale(1000.1, 1000.9).ticks(16) == "1000.1    1000.9"
