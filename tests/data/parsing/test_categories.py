import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.data.files import csv_text, dataset_from, new_matrix, outcome, read_values, table_of
from tui_eval._data.readers import csv_files

AREAS = ["00611", "94110", "02139"] * 4
Y = np.random.default_rng(0).normal(size=12).round(2)
PADDED = csv_text(area=AREAS, y=Y)


def test_padded_numbers_are_codes(tmp_path):
    dataset = dataset_from(tmp_path, PADDED)
    assert dataset.features[0].levels == ("00611", "02139", "94110")
    assert 'numbers with leading zeros are codes in "area"' in dataset.reading
    assert new_matrix(tmp_path, dataset.features, "area\n611\n94110\n") == [[1, 0, 0], [0, 0, 1]]


def test_a_word_for_a_gap_among_codes_is_a_gap(tmp_path):
    content = csv_text(area=["NA", *AREAS], b=range(13))
    assert read_values(tmp_path, content)["area"] == [None, *AREAS]


def test_leading_zeros_count_in_any_block_of_a_long_file(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_files, "BLOCK_CHARACTERS", 200)
    areas = ["94110"] * 600 + ["00611"] * 2
    assert read_values(tmp_path, csv_text(area=areas, b=range(602)))["area"] == areas


@pytest.mark.parametrize(
    "cells",
    [["10", "20", "30"] * 4, ["10", "5", "05"] * 4, ["01.5", "12.5"] * 4, ["001", "002", "130"]],
    ids=["no zeros", "two widths", "fractions", "no repeats"],
)
def test_other_numbers_stay_numbers(tmp_path, cells):
    content = csv_text(a=cells, b=range(len(cells)))
    assert read_values(tmp_path, content)["a"] == [float(cell) for cell in cells]


@pytest.mark.parametrize(
    "options", [{"numeric": ("area",)}, {"read_without": ("codes-and-counts",)}]
)
def test_padded_numbers_can_be_quantities_in_training_and_in_new_rows(tmp_path, options):
    dataset = dataset_from(tmp_path, PADDED, **options)
    assert dataset.x[:3].tolist() == [[611], [94110], [2139]]
    assert new_matrix(tmp_path, dataset.features, PADDED) == dataset.x.tolist()


def test_a_padded_time_or_regression_target_is_a_number(tmp_path):
    content = csv_text(week=[f"{i // 2:02}" for i in range(12)], x=Y, y=AREAS)
    dataset = dataset_from(tmp_path, content, time="week", task="regression")
    assert (dataset.info.times[-1], dataset.y[0]) == (5, 611)


def test_numeric_makes_a_target_of_few_values_a_number(tmp_path):
    content = csv_text(x=Y, y=[1, 2, 3] * 4)
    assert dataset_from(tmp_path, content, numeric=("y",)).task == "regression"


def test_numeric_keeps_a_column_that_is_named_like_an_identifier(tmp_path):
    content = csv_text(index=np.argsort(Y) * 7, x=Y[::-1], y=Y)
    assert dataset_from(tmp_path, content, numeric=("index",)).features[0].name == "index"


def test_numeric_gives_the_codes_behind_value_labels(tmp_path):
    frame, labels = pd.DataFrame({"a": [1, 2, 3] * 4, "y": Y}), {1: "low", 2: "some", 3: "high"}
    pyreadstat.write_sav(frame, str(tmp_path / "a.sav"), variable_value_labels={"a": labels})
    dataset = dataset_from(tmp_path, (tmp_path / "a.sav").read_bytes(), numeric=("a",))
    assert dataset.x[:3].tolist() == [[1], [2], [3]]


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, 'line 2: "low" is not a number'), ({"categorical": ("a",)}, "Both --categorical and")],
)
def test_numeric_is_refused_where_it_cannot_hold(tmp_path, options, message):
    content = csv_text(a=["low", "high", 3] * 4, y=Y)
    assert message in str(outcome(dataset_from, tmp_path, content, numeric=("a",), **options))


@pytest.mark.parametrize("form", ["to_csv", "to_parquet"])
def test_identifiers_of_19_digits_stay_apart(tmp_path, form):
    ids = [1234567890123456789 + i % 3 for i in range(12)]
    content = getattr(pd.DataFrame({"shop": ids, "y": Y}), form)(index=False)
    assert read_values(tmp_path, content)["shop"] == [*map(str, ids)]


def test_a_stored_whole_number_is_spelt_in_full(tmp_path):
    content = pd.DataFrame({"id": [12345678901.0, 1.5, None, 1e300]}).to_parquet()
    assert table_of(tmp_path, content).spelled("id") == ["12345678901", "1.5", "", "1e+300"]
