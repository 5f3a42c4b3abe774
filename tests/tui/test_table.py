from tui_eval._tui.widgets.table import column_widths


def test_names_give_way_before_a_number_is_cut():
    rows = [["column", "value"], ["a long name " * 5, "-0.00028  -0.0013 to 0.0007"]]
    assert column_widths(rows, "<>", 50) == [21, 27]


def test_names_keep_enough_to_be_told_apart():
    assert column_widths([["n" * 40, "1" * 40]], "<>", 34) == [12, 20]
