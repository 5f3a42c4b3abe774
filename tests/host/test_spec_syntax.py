import numpy as np
import pytest

from tui_eval._host.spec_syntax import Spec, expand_values, parse_spec


@pytest.mark.parametrize(
    "text",
    [
        "knn k=1..3,9 width=log(1,10,2)",
        "  knn\tk = 1 .. 3, 9   width=log( 1, 10, 2 )\n",
        "knn k=1..3 ,9 width = log (1,10,2)",
    ],
)
def test_spaces_that_people_type_change_nothing(text):
    assert parse_spec(text) == Spec("knn", {"k": "1..3,9", "width": "log(1,10,2)"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "start with a name"),
        ("k=1", "start with a name"),
        ("knn 5", '"5" must be an option'),
        ("knn k=", "must be an option"),
        ("knn k=1 k=2", "given twice"),
    ],
)
def test_a_malformed_spec_says_what_is_wrong(text, message):
    with pytest.raises(ValueError, match=message):
        parse_spec(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-1..2,7", [-1, 0, 1, 2, 7]),
        ("log(1e-3,1e3,13)", np.logspace(-3, 3, 13)),
        ("0,LIN(1,2,11)", [0, *np.linspace(1, 2, 11)]),
        ("lin(3,9,1)", [3]),
    ],
)
def test_ranges_and_series_include_both_ends(text, expected):
    assert list(map(float, expand_values(text))) == pytest.approx(list(expected), rel=1e-11)


def test_a_series_of_whole_numbers_is_rounded():
    assert expand_values("log(1,10,3)", whole=True) == ["1", "3", "10"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,,2", "comma with no value"),
        ("5..1", "Write 1..5"),
        ("0.1..0.5", "whole numbers"),
        ("log(0,1,3)", "above 0"),
        ("lin(0,1)", "a count"),
        ("lin(0,inf,3)", "a count"),
        ("log(1", "unclosed bracket"),
        ("1..99999999999", "over the limit"),
        ("lin(0,1,99999999999)", "over the limit"),
    ],
)
def test_malformed_or_huge_values_are_refused(text, message):
    with pytest.raises(ValueError, match=message):
        expand_values(text)
