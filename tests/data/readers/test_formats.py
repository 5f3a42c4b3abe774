from datetime import date, time, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.data.files import read_values, table_of, values_of
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers.formats import read_table
from tui_eval._data.readers.typed_formats import table_from_frame

COLUMNS = {
    "area": [1.234, None, 1e-7],
    "town": ["NA", "Lyon", None],
    "sold": [True, False, True],
    "day": [date(1970, 1, 2), date(1970, 2, 1), date(1971, 1, 1)],
}
VALUES = COLUMNS | {"day": [1, 31, 365]}


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sales, other = book.create_sheet("Sales"), book.create_sheet("Other")
    for row in [["Sales"], [], list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]:
        sales.append([None, *row])
    for row in [["a", "b"], [1, "2,5"], [2, "3,5"]]:
        other.append(row)
    book.save(tmp_path / "book.xlsx")
    return str(tmp_path / "book.xlsx")


def test_a_workbook_gives_its_first_sheet_with_a_table(workbook):
    table = read_table(workbook, Study())
    assert values_of(table) == VALUES
    assert table.reading == ('sheet "Sales", not "Sheet", "Other"', "header on row 3")


@pytest.mark.parametrize("sheet", ["other", "3"])
def test_a_sheet_is_chosen_by_name_or_number(workbook, sheet):
    assert values_of(read_table(workbook, Study(sheet=sheet))) == {"a": [1, 2], "b": [2.5, 3.5]}


def test_an_unknown_sheet_gets_advice(workbook):
    with pytest.raises(InputError, match='Did you mean "Sales"') as caught:
        read_table(workbook, Study(sheet="Sale"))
    assert caught.value.field == "sheet"


def test_only_the_text_cells_of_a_sheet_have_a_decimal_mark(tmp_path):
    book = openpyxl.Workbook()
    for row in [["a", "b", "c"], [1.234, "2,5", "1.234"], [2.345, "3,5", 7]]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    table = read_table(str(tmp_path / "book.xlsx"), Study())
    assert values_of(table) == {"a": [1.234, 2.345], "b": [2.5, 3.5], "c": [1234, 7]}


def test_parquet_is_known_by_its_content(tmp_path):
    assert values_of(table_of(tmp_path, pd.DataFrame(COLUMNS).to_parquet())) == VALUES


def test_arff_keeps_its_declared_categories(tmp_path):
    content = """% A comment
        @RELATION flats
        @ATTRIBUTE 'floor area' NUMERIC
        @ATTRIBUTE zone {1,2}
        @ATTRIBUTE day DATE "yyyy-MM-dd"
        @DATA
        1.5,2,1970-01-02
        ?,1,?
    """
    table = table_of(tmp_path, content.replace("  ", ""))
    assert values_of(table) == {"floor area": [1.5, None], "zone": ["2", "1"], "day": [1, None]}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pd.array([1, None], dtype="Int64"), [1, None]),
        (np.array([1.5, np.nan], dtype=np.float16), [1.5, None]),
        (pd.array([True, None], dtype="boolean"), [1, None]),
        (pd.Categorical([10, None]), ["10", None]),
        (pd.cut([1, 9], [0, 5, 10]), ["(0, 5]", "(5, 10]"]),
        (pd.to_datetime(["1970-01-02 12:00", None]).tz_localize("Europe/Paris"), [1.5, None]),
        (pd.to_timedelta(["1min", None]), [60, None]),
        (pd.period_range("1970-01", periods=2, freq="M"), [0, 31]),
        (pd.arrays.SparseArray([0, 2.0]), [0, 2]),
        ([Decimal("1.5"), None], [1.5, None]),
        ([1, "2.5"], [1, 2.5]),
        ([10**30, 1], [1e30, 1]),
        ([[1], [2, 3]], ["[1]", "[2, 3]"]),
        ([None, None], [None, None]),
    ],
)
def test_a_frame_may_hold_any_type(cells, expected):
    assert values_of(table_from_frame(pd.DataFrame({0: cells}), Study())) == {"0": expected}


def test_an_infinity_in_a_frame_is_refused_unless_it_means_missing():
    frame = pd.DataFrame({"a": [1, np.inf]})
    with pytest.raises(InputError, match='row 2: "inf" is not a finite number'):
        values_of(table_from_frame(frame, Study()))
    assert values_of(table_from_frame(frame, Study(missing=("inf",)))) == {"a": [1, None]}


def test_arff_integers_are_not_truncated(tmp_path):
    content = "@relation r\n@attribute 'an integer' INTEGER\n@data\n1.7\n-0.4\n"
    assert read_values(tmp_path, content) == {"an integer": [1.7, -0.4]}


def test_arff_may_have_tabs_ranges_and_weights(tmp_path):
    head = "@relation\tr\n@attribute\ta\tinteger [0,9]\n@attribute b {x,y}\n@data\n"
    assert read_values(tmp_path, head + "1,\tx\n2,y\n") == {"a": [1, 2], "b": ["x", "y"]}
    assert "weights" in read_values(tmp_path, head + "1,x,{5}\n")


@pytest.mark.parametrize(("form", "cell"), [("dd/MM/yyyy", "01/02/1970"), ("MM/dd/yy", "02/01/70")])
def test_an_arff_date_follows_its_declared_format(tmp_path, form, cell):
    content = f'@relation r\n@attribute day date "{form}"\n@data\n{cell}\n'
    assert read_values(tmp_path, content) == {"day": [31]}


def test_a_missing_code_matches_a_float32_column(tmp_path):
    content = pd.DataFrame({"a": np.float32([-99.9, 1.5])}).to_parquet()
    assert read_values(tmp_path, content, missing=("-99.9",)) == {"a": [None, 1.5]}


@pytest.mark.parametrize("form", ["to_parquet", "to_excel"])
def test_typed_times_are_seconds(tmp_path, form):
    frame = pd.DataFrame({"at": [time(8, 30), time(0, 0, 5)], "b": [1, 5]})
    getattr(frame, form)(tmp_path / "file.xlsx", index=False)
    assert read_values(tmp_path, (tmp_path / "file.xlsx").read_bytes())["at"] == [30600, 5]


def test_a_sheets_durations_are_seconds(tmp_path):
    book = openpyxl.Workbook()
    for row in [["a", "b"], [timedelta(hours=26), 1], [timedelta(minutes=5), 5]]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    assert read_values(tmp_path, (tmp_path / "book.xlsx").read_bytes())["a"] == [93600, 300]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pd.Categorical([330, None, 101]), ["330", None, "101"]),
        (pd.Categorical(["b", None, "a"]), ["b", None, "a"]),
        (pd.PeriodIndex(["1970-02", None, "1971-01"], freq="M"), [31, None, 365]),
        (pd.PeriodIndex(["1970Q2", None, "1971Q1"], freq="Q"), [90, None, 365]),
    ],
)
def test_parquet_keeps_the_categories_and_periods_of_pandas(tmp_path, cells, expected):
    assert read_values(tmp_path, pd.DataFrame({"a": cells}).to_parquet()) == {"a": expected}
