"""Rows that are no data: totals, notes, questions and further names."""

import numpy as np
import pytest

from tests.data.files import dataset_from, new_matrix, read_values, table_of
from tui_eval._data.readers import csv_files

HEAD = "town,x,y\n"
EAST, WEST = "East,1,2.5\nEast,4,1.5\nEast,2,3\n", "West,3,7\nWest,5,0.5\nWest,9,2\n"
CLEAN = {
    "town": ["East"] * 3 + ["West"] * 3,
    "x": [1, 4, 2, 3, 5, 9],
    "y": [2.5, 1.5, 3, 7, 0.5, 2],
}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (f"All,24,16.5\n{EAST}{WEST}", '1 total ("All"), first on line 2'),
        (f"{EAST}East Total,7,7\n{WEST}West Total,17,9.5\nGrand Total,24,16.5\n", '"West Total"'),
        (f"Total,24,16.5\nSubtotal,7,7\n{EAST}Subtotal,17,9.5\n{WEST}", "3 totals"),
        (f"{EAST}Total,7,2.33\n{WEST}", '"Total"'),
        (f"{EAST}{WEST}Country,24,16.5\n", '1 total ("Country"), first on line 8'),
        (f"{EAST}{HEAD}{WEST}", "repeats the header, first on line 5"),
        (f"{EAST}\ufeffTown,X,Y\n{WEST}", "repeats the header"),
        (f"{EAST}{WEST}\nNotes\na,,Not yet final\nb,,To one place\n", 'line 11, "b"'),
        (f"{EAST}{WEST}\n*,provisional,see over\n", 'line 9, "*"'),
        (f"{EAST}{WEST}Source:,Census,2020\n", '"Source:"'),
        (f"{EAST}{WEST}Note: rents, fees, rates, and tolls\n", '"Note: rents"'),
        (f'Where is it?,How many?,How far?\n{{"a":1}},{{"a":2}},{{"a":3}}\n{EAST}{WEST}', "line 3"),
    ],
)
def test_they_are_skipped_by_name(tmp_path, content, said):
    assert read_values(tmp_path, HEAD + content) == CLEAN
    assert said in "; ".join(table_of(tmp_path, HEAD + content).reading)


def test_a_total_may_be_labelled_among_years(tmp_path):
    content = "year,x,y\nTotal,7,7\n2001,1,2.5\n2002,4,1.5\n2003,2,3\n"
    assert read_values(tmp_path, content)["year"] == [2001, 2002, 2003]


def test_a_total_of_totals_and_that_of_one_row_are_skipped(tmp_path):
    rows = f"{EAST}East total,7,7\nSouth,2,2\nSouth total,2,2\nLowlands total,9,9\n"
    rows += f"{WEST}West total,17,9.5\nNorth,1,1\n"
    assert read_values(tmp_path, HEAD + rows)["x"] == [1, 4, 2, 2, 3, 5, 9, 1]


@pytest.mark.parametrize("seed", range(5))
def test_a_label_that_only_sounds_like_a_total_stays(tmp_path, seed):
    rng = np.random.default_rng(seed)
    kinds, numbers = rng.choice(["Total loss", "All", "Partial"], 90), rng.integers(1, 4, (2, 90))
    rows = "".join(f"{kind},{x},{y}\n" for kind, x, y in zip(kinds, *numbers, strict=True))
    assert read_values(tmp_path, HEAD + rows)["town"] == kinds.tolist()


def test_an_unlabelled_last_row_stays_where_only_one_number_is_a_sum(tmp_path):
    assert read_values(tmp_path, f"{HEAD}{EAST}{WEST}Country,4,16.5\n")["y"][-1] == 16.5


def test_rows_after_an_empty_one_stay(tmp_path):
    assert read_values(tmp_path, f"{HEAD}{EAST}\nNorth,,\nSouth,NA,1\n")["town"][3:] == [
        "North",
        "South",
    ]


def test_a_header_is_skipped_in_any_block_of_a_long_file(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_files, "BLOCK_CHARACTERS", 200)
    content = ("x,y\n" + "1,2.5\n" * 300) * 2
    assert read_values(tmp_path, content) == {"x": [1] * 600, "y": [2.5] * 600}


def test_a_survey_of_words_alone_may_word_its_questions(tmp_path):
    content = "Q1,Q2\nThe room was quiet,The bed was soft\n" + "agree,never\nneutral,often\n" * 4
    assert read_values(tmp_path, content)["Q1"] == ["agree", "neutral"] * 4


@pytest.mark.parametrize(
    "names",
    ["town,Rent,\n,x,y\n", "town,Rent,Rent\n,x,y\n"],
    ids=["empty", "repeated"],
)
def test_a_column_gets_the_names_of_both_rows(tmp_path, names):
    table = table_of(tmp_path, names + EAST + WEST)
    assert (table.names, len(table)) == (("town", "Rent x", "Rent y"), 6)


def test_details_above_a_header_with_row_names_are_no_names(tmp_path):
    content = "Source,Census,\n,x,y\na,1,2.5\nb,4,1.5\nc,2,3\n"
    assert table_of(tmp_path, content).names == ("row name", "x", "y")


def test_names_that_repeat_get_those_of_their_groups(tmp_path):
    content = "Old,,New,,\nlow,high,low,high,y\n1,2,3,4,1.5\n2,5,3,9,2.5\n7,8,1,2,4.5\n"
    assert table_of(tmp_path, content).names[:4] == ("Old low", "Old high", "New low", "New high")


@pytest.mark.parametrize(
    ("comment", "names"),
    [
        ("# Copy with care", ("column1", "column2", "column3")),
        ("# Read every month", ("column1", "column2", "column3")),
        ("# a b time", ("a", "b", "time")),
    ],
)
def test_a_last_comment_names_the_columns_unless_it_is_a_sentence(tmp_path, comment, names):
    assert table_of(tmp_path, f"# A gauge\n{comment}\n1 7 3.5\n4 5 6\n9 1 2\n").names == names


def test_without_the_rule_a_model_reads_the_rows_that_it_was_fitted_on(tmp_path):
    content, old = f"{HEAD}All,24,16.5\n{EAST}{WEST}", {"read_without": ("extra-rows",)}
    dataset = dataset_from(tmp_path, content, **old)
    assert len(dataset) == 7
    assert new_matrix(tmp_path, dataset.features, content, **old) == dataset.x.tolist()
