import csv
import io

import numpy as np
import pytest

from tui_eval._report.spreadsheet import csv_bytes, csv_pieces


def read_back(columns):
    return list(csv.reader(io.StringIO(csv_bytes(columns).decode(), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =A1", "\t=A1", "\rx"])
def test_text_that_a_spreadsheet_would_run_is_marked_as_text(text):
    assert read_back([(text, [text])]) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize("text", ["-1", "+1", "-1.5e-3", "-", "+", "007", 'a,"b"\nc', "a\r=b", "é"])
def test_other_text_comes_back_as_it_was(text):
    assert read_back([("a", [text]), ("b", [1])])[1] == [text, "1"]


def test_numbers_keep_every_digit_and_gaps_are_empty():
    values = np.array([-0.1 - 0.2, np.nan])
    rows = read_back([("x", values), ("y", [None, 2.5])])
    assert rows[1:] == [["-0.30000000000000004", ""], ["", "2.5"]]


def test_a_terminal_gets_no_escape_codes():
    assert "".join(csv_pieces([("a", ["\x1b[2J"])], for_terminal=True)) == "a\n\\x1b[2J\n"
