from tui_eval._tui.text import shorten
from tui_eval._tui.widgets.table import column_widths


def test_names_give_way_before_a_number_is_cut():
    rows = [["column", "value"], ["a long name " * 5, "-0.00028  -0.0013 to 0.0007"]]
    assert column_widths(rows, "<>", 50) == [21, 27]


def test_names_keep_enough_to_be_told_apart():
    assert column_widths([["n" * 40, "heading" * 6], ["n", "1"]], "<>", 34) == [12, 20]


def test_a_column_is_left_out_rather_than_have_its_numbers_cut():
    rows = [["term", "a", "b"], ["age", "1,234,567,890", "9,876,543,210"]]
    assert column_widths(rows, "<>>", 30) == [4, 13]


def test_shortened_text_never_ends_inside_a_number():
    assert [shorten("ridge alpha=0.001 size=25", cells) for cells in (18, 19, 24)] == [
        "ridge alpha=…",
        "ridge alpha=0.001 …",
        "ridge alpha=0.001 size=…",
    ]
