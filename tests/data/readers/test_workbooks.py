import io
from datetime import date

import openpyxl
import pytest

from tests.data.files import dataset_from, new_matrix, read_values, table_of


def sheet(rows, merges=(), formats=None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merges:
        book.active.merge_cells(cells)
    for cell, shown in (formats or {}).items():
        book.active[cell].number_format = shown
    book.save(content)
    return content.getvalue()


def test_a_label_that_is_merged_down_its_rows_is_in_each(tmp_path):
    rows = [["Rents"], ["town", "x"], ["East", 1], [None, 2], [None, 3], ["West", 4], [None, 5]]
    content = sheet(rows, ["A1:B1", "A3:A4", "A6:A7"])
    assert read_values(tmp_path, content)["town"] == ["East", "East", None, "West", "West"]
    assert read_values(tmp_path, content, read_without=("stored-formats",))["town"][1] is None


def test_a_name_that_is_merged_across_columns_is_in_each(tmp_path):
    names = [["town", "Rent", None, None], [None, "old", "new", "y"]]
    content = sheet([*names, ["a", 1, 2, 3], ["b", 4, 6, 5], ["c", 9, 7, 8]], ["A1:A2", "B1:C1"])
    assert table_of(tmp_path, content).names == ("town", "Rent old", "Rent new", "y")


def test_a_date_that_was_typed_as_text_is_a_date(tmp_path):
    days = [date(1970, 1, 2), "14/01/1970", date(1970, 1, 20)]
    content = sheet([["day", "x"], *([day, 1] for day in days)])
    assert read_values(tmp_path, content)["day"] == [1, 13, 19]


def test_dates_that_a_spreadsheet_converted_in_the_wrong_order_are_refused(tmp_path):
    days = [date(1970, 2, 1), date(1970, 12, 1), "13/01/1970", "14/01/1970"]
    content = sheet([["day", "x"], *([day, 1] for day in days)])
    assert "swapped" in read_values(tmp_path, content)


def test_a_date_out_of_range_is_refused(tmp_path):
    content = sheet([["day", "x"], [1e12, 1], [2, 2], [3, 3]], formats={"A2": "[h]:mm"})
    assert "format of a date" in read_values(tmp_path, content)


@pytest.mark.parametrize(("rates", "read"), [((0.1, 0.2, 1.3), [[0.05]]), ((10, 20, 130), None)])
def test_a_percentage_in_new_rows_matches_a_sheets_fractions(tmp_path, rates, read):
    training = sheet([["rate", "y"], *zip(rates, (1.5, 4, 2), strict=True)])
    found = new_matrix(tmp_path, dataset_from(tmp_path, training).features, "rate,b\n5%,a\n")
    assert found == read if read else '"5%" is not a number' in found


def test_a_sheets_fractions_match_percentages_in_training(tmp_path):
    features = dataset_from(tmp_path, "rate,y\n10%,1.5\n20%,4\n30%,2\n").features
    assert new_matrix(tmp_path, features, sheet([["rate"], [0.05]])) == [[0.05]]
