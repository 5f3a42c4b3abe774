import math

import pytest

from tests.flats import command


def test_each_answer_appears_only_with_its_inputs():
    by_rows = command("bounds", "--rows", 1000, "--json").json
    assert by_rows["hoeffding_margin"] == pytest.approx(math.sqrt(math.log(40) / 2000))
    assert not {"rows_needed", "vc_margin"} & by_rows.keys()
    assert command("bounds", "--margin", 0.01, "--json").json["rows_needed"] == 18445


def test_a_bound_that_says_nothing_is_called_vacuous():
    assert "vacuous" in command("bounds", "--rows", 40, "--vc-dimension", 3).out
    assert "vacuous" not in command("bounds", "--rows", 40_000, "--vc-dimension", 3).out


@pytest.mark.parametrize(
    ("args", "words"),
    [([], "--rows"), (["--vc-dimension", 3], "needs --rows"), (["--margin", "nan"], "margin")],
)
def test_bad_input_is_refused(args, words):
    assert command("bounds", *args).is_refusal(words)
