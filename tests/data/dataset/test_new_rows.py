import re

import numpy as np
import pandas as pd
import pytest

from tests.data.files import codes_of, csv_text, dataset_from, new_matrix, outcome, table_of
from tui_eval._core.data.dataset import Feature
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.new_rows import build_test_set, encode_features, numeric_columns
from tui_eval._host.loading import load_plugins
from tui_eval._store.migrations.reading_rules import LACKING_IN_MODELS_OF_0_1
from tui_eval._workflow.prepare import prepare

TRAINING = """area,town,zone,day,y
1.5,NA,1,13/01/1970,no
2.5,Rome,2,14/01/1970,yes
3.5,NA,NA,15/01/1970,no
"""


@pytest.fixture
def train(tmp_path):
    return dataset_from(tmp_path, TRAINING, categorical=("zone",))


def test_the_training_file_encodes_as_it_did_in_training(tmp_path, train):
    x, notices = encode_features(table_of(tmp_path, TRAINING), train.features)
    assert (x.tolist(), notices) == (train.x.tolist(), ())


def test_one_row_in_another_order_and_spelling_is_laid_out_alike(tmp_path, train):
    table = table_of(tmp_path, "Day;extra;ZONE;town;area\n01/02/1970;x;2,0;NA;\n")
    x, notices = encode_features(table, train.features)
    np.testing.assert_array_equal(x, [[np.nan, 1, 0, 0, 0, 1, 31]])
    assert notices == ()


def test_an_unseen_category_is_all_zeros_and_is_reported(tmp_path, train):
    table = table_of(tmp_path, "area,town,zone,day\n1,Oslo,1,1970-01-01\n1,ROME,1,1970-01-01\n")
    x, [notice] = encode_features(table, train.features)
    assert x[:, 1:3].tolist() == [[0, 0], [0, 1]]
    assert notice.code == "unseen-category"
    assert '1 row: "Oslo"' in notice.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("area,zone\n1,1\n", 'lacks: "town", "day"'),
        ("area,town,zone,day\nbig,NA,1,1970-01-01\n", 'line 2: "big" is not a number'),
        ("area,town,zone,day\n1970-01-01,NA,1,1970-01-01\n", "is not a number"),
        ("area,town,zone,day\n1,NA,1,45000\n", '"45000" is not a date'),
    ],
)
def test_new_rows_that_do_not_fit_are_refused(tmp_path, train, content, message):
    with pytest.raises(InputError, match=message):
        encode_features(table_of(tmp_path, content), train.features)


def test_a_test_set_keeps_the_classes_of_training(tmp_path, train):
    test = build_test_set(table_of(tmp_path, TRAINING.replace(",no", ",")), train)
    assert (test.y.tolist(), test.info.positions.tolist()) == ([1], [1])
    assert (test.classes, test.positive, test.features) == (("no", "yes"), 1, train.features)
    assert test.x.tolist() == train.x[[1]].tolist()
    assert codes_of(test) == ["missing-target"]


@pytest.mark.slow
def test_a_class_that_training_lacks_is_refused_as_the_test_files_fault(tmp_path):
    tables = [table_of(tmp_path, text) for text in (TRAINING, TRAINING.replace("yes", "maybe"))]
    with pytest.raises(InputError, match=r'test file.*line 3: the class "maybe"') as caught:
        prepare(Study(target="y", models=("lda",)), load_plugins(), *tables)
    assert caught.value.field == "test"


def test_numeric_columns_give_their_complete_rows(tmp_path):
    table = table_of(tmp_path, TRAINING)
    values, positions = numeric_columns(table, ["zone", "Area"])
    assert (values.tolist(), positions.tolist()) == ([[1, 1.5], [2, 2.5]], [0, 1])
    with pytest.raises(InputError, match='"Rome" is not a number'):
        numeric_columns(table, ["town"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("header", "first", "groups", "codes"),
    [
        ("x,site,y", "c", [0, 1, 0], []),
        ("x,site,y", "a", [0, 1, 0], ["leakage"]),
        ("x,other,y", "c", None, ["group-missing"]),
    ],
)
def test_a_test_file_is_counted_in_its_own_groups(tmp_path, header, first, groups, codes):
    train = dataset_from(tmp_path, "x,site,y\n1.5,a,2.1\n2.5,b,1.1\n3.5,a,4.1\n", group="site")
    table = table_of(tmp_path, f"{header}\n1.5,{first},2.1\n2.5,d,1.1\n3.5,{first},4.1\n")
    test = build_test_set(table, train, group="site")
    assert (None if test.info.groups is None else test.info.groups.tolist()) == groups
    assert [warning.code for warning in test.warnings] == codes


@pytest.fixture
def predict(tmp_path):
    def predict(training, content, train_options=None, **options):
        train = dataset_from(tmp_path, training, **(train_options or {}))
        return new_matrix(tmp_path, train.features, content, **options)

    return predict


def column_a(*cells):
    return csv_text(a=cells * 2, y=[1.5, 4.5, 2.5] * 2)


KILOS, EUROS = column_a("1 kg", "2 kg", "4 kg"), column_a("€1", "€2", "€4")
SHARES, CLOCK = column_a("1%", "2%", "4%"), column_a("8:00", "9:30", "7:15")
BARE = column_a(1.5, 2.5, 4.5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("training", "cells", "words"),
    [
        (KILOS, "15 lb\n20 lb", ["15 lb", '"kg"', "line 2"]),
        (KILOS, "15 kg\n20 lb", ["20 lb", '"kg"', "line 3"]),
        (EUROS, "$5", ["$5", '"€"']),
        (SHARES, "5", ['"5"', '"%"']),
        (BARE, "5%", ["5%", "no unit"]),
        (BARE, "5k", ["5k", "no unit"]),
        (BARE, "08:30", ["08:30", "no unit"]),
        (CLOCK, "0.35", ["0.35", "h:mm"]),
    ],
)
def test_another_unit_is_refused_naming_both(predict, training, cells, words):
    message = predict(training, f"a\n{cells}\n")
    assert [word for word in words if word not in message] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("training", "cells", "expected"),
    [
        (KILOS, "15kg\n20", [15, 20]),
        (EUROS, "5 EUR\n6", [5, 6]),
        (SHARES, "5 %\nNA", [0.05, None]),
        (BARE, "$5", [5]),
        (CLOCK, "08:30:15", [30615]),
        (column_a("59:30", "1:02:03", "45:00"), "20:30", [1230]),
    ],
)
def test_the_same_unit_may_be_written_another_way(predict, training, cells, expected):
    assert predict(training, f"a\n{cells}\n") == [[value] for value in expected]


def test_a_test_files_target_has_the_unit_of_training(tmp_path):
    train = dataset_from(tmp_path, EUROS, target="a")
    message = outcome(build_test_set, table_of(tmp_path, EUROS.replace("€", "$")), train)
    assert re.search('"\\$1".*"€"', str(message))


THOUSANDS = "a;y\n5.851;1,5\n6.786;4,5\n950;2,5\n"


@pytest.mark.slow
def test_a_number_that_training_would_read_differently_is_refused(predict, tmp_path):
    content = "a,note\n12,x\n7.700,z\n"
    assert re.search('line 3: "7.700".*--decimal', str(predict(THOUSANDS, content)))
    assert predict(THOUSANDS, content, decimal=",") == [[12], [7700]]
    assert predict(THOUSANDS, content, decimal=".") == [[12], [7.7]]
    assert "--decimal" in predict(THOUSANDS, "a,b\n7.700,0.5\n")


def test_new_rows_may_show_another_decimal_mark(predict, tmp_path):
    assert predict(THOUSANDS, "a,b\n7.700,x\n0.5,z\n") == [[7.7], [0.5]]
    assert predict(BARE, "a;b\n7,700;0,5\n") == [[7.7]]
    pd.DataFrame({"a": [7.125]}).to_excel(tmp_path / "new.xlsx", index=False)
    assert predict(THOUSANDS, (tmp_path / "new.xlsx").read_bytes()) == [[7.125]]


@pytest.mark.parametrize("options", [{}, {"drop": ("a",)}])
def test_a_column_is_not_filled_from_its_namesake_in_another_case(predict, options):
    training = csv_text(a=[1.5, 2, 4], A=[3.5, 1, 2], y=[1.5, 4.5, 2.5])
    assert 'lacks: "A"' in predict(training, "a\n1.5\n", options)


SHADES = "shade,x,z,y\nred,1.5,2.5,1.5\nsum,4.5,1,2.5\nblue,2.5,1.5,4.5\nred,3,2,1.5\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ("red,1,2\nblue,,\n", 2),
        ("red,1,2\nblue\n", 2),
        ("red,1,2\npurple,,\n", 2),
        ("red,1,2\nsum,3,4\n", 2),
        ("blue,,\nred,1,2\n", 2),
        ("blue,,\n", 1),
        ("blue,,\nred,,\n,1,\n", 3),
        ("red,1,2\nblue,3,4\nTotal,4,6\n", 2),
        ("red,1,2\nSource: the registry,,\n", 1),
        ("red,1,2\n\nChecked by Ann,,\n", 1),
    ],
)
@pytest.mark.parametrize("title", ["", "New paints,,\n"])
def test_a_row_with_gaps_is_neither_title_nor_footer(predict, title, rows, count):
    x = predict(SHADES, f"{title}shade,x,z\n{rows}")
    assert (type(x), len(x)) == (list, count)


def test_a_first_row_with_gaps_is_kept_where_there_is_no_header(predict):
    x = predict(
        "1.5,7,2.5,1.5\n2.5,3,1,4.5\n4.5,4,8,2.5\n", "5,,\n1,7,3\n4,9,6\n", {"target": "column4"}
    )
    assert x == [[5, None, None], [1, 7, 3], [4, 9, 6]]


def test_a_lone_column_of_labels_is_not_cut_at_its_spaces(predict):
    training = column_a("New York", "San Jose", "New York")
    assert predict(training, "a\nSan Jose\nNew York\n") == [[0, 1], [1, 0]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("classes", "spelt"),
    [
        (("False", "True"), ("0", "1")),
        (("0", "1"), ("no", "yes")),
        (("high", "low"), ("high.", "low.")),
    ],
)
def test_classes_spelt_another_way_are_matched_and_the_run_says_so(tmp_path, classes, spelt):
    train = dataset_from(tmp_path, csv_text(x=[1.5, 2, 4, 3], y=classes * 2))
    test = outcome(build_test_set, table_of(tmp_path, csv_text(x=[1.5, 2], y=spelt[::-1])), train)
    assert not isinstance(test, str)
    assert (test.y.tolist(), codes_of(test)) == ([1, 0], ["matched-labels"])
    assert f'"{spelt[0]}" as "{classes[0]}"' in test.warnings[0].message


@pytest.mark.parametrize(
    ("classes", "spelt"),
    [(("Aa", "aa"), "AA"), (("1", "2"), "True"), (("false", "true"), "2")],
)
def test_a_class_with_no_single_match_is_refused(tmp_path, classes, spelt):
    train = dataset_from(tmp_path, csv_text(x=[1.5, 2, 4, 3], y=classes * 2))
    test = outcome(build_test_set, table_of(tmp_path, f"x,y\n1.5,{spelt}\n"), train)
    assert f'the class "{spelt}" is not in the training data' in str(test)


def test_new_rows_get_no_advice_about_the_roles_of_columns(predict):
    assert re.findall("--[a-z]+", predict(BARE, "a\n1\n2\nn.d.\n")) == ["--missing"]


def test_the_rules_of_release_0_1_keep_its_way_of_reading(tmp_path):
    """The values are those that release 0.1 gives."""
    old = {"read_without": LACKING_IN_MODELS_OF_0_1}
    features = (Feature("'q'", ("'a'", "a")), Feature("t", ("08:30", "High", "high")), Feature("w"))
    content = "'q',t,w\n'a',08:30,5 lb\na,HIGH,6 lb\n'a',high.,7 lb\n"
    expected = [[1, 0, 1, 0, 0, 5], [0, 1, 0, 1, 0, 6], [1, 0, 0, 0, 0, 7]]
    assert new_matrix(tmp_path, features, content, **old) == expected
    arff = "@relation r\n@attribute w integer\n@data\n1.7\n"
    assert new_matrix(tmp_path, features[2:], arff, **old) == [[1]]
    parquet = pd.DataFrame({"w": np.float32([-99.9])}).to_parquet()
    x = new_matrix(tmp_path, features[2:], parquet, missing=("-99.9",), **old)
    assert x == [[np.float32(-99.9)]]


@pytest.mark.slow
def test_text_in_a_workbook_or_parquet_is_held_to_the_marks_of_training(predict, tmp_path):
    frame = pd.DataFrame({"a": ["12", "7.700"], "b": [1, 2]})
    frame.to_excel(tmp_path / "new.xlsx", index=False)
    for content in ((tmp_path / "new.xlsx").read_bytes(), frame.to_parquet()):
        assert re.search('"7.700".*--decimal', str(predict(THOUSANDS, content)))
        assert predict(THOUSANDS, content, decimal=",") == [[12], [7700]]


def test_a_doubt_about_the_test_files_marks_says_that_the_option_binds_both(tmp_path):
    tables = [table_of(tmp_path, text) for text in (THOUSANDS, "a,y\n7.700,2\n")]
    with pytest.raises(InputError, match="both files"):
        prepare(Study(target="y", models=("linear",)), load_plugins(), *tables)


UNITS_ROW = "a,b,y\n(kg),EUR,m\n1.5,2,1.5\n2.5,7,4.5\n4.5,3,2.5\n"


@pytest.mark.parametrize(
    ("training", "content"),
    [
        (UNITS_ROW, "a,b\nlb,EUR\n1,2\n3,4\n"),
        (UNITS_ROW, "a,b\n1 lb,2\n"),
        (KILOS, "a,b\nlb,m\n1,2\n3,4\n"),
    ],
)
def test_another_unit_in_a_row_of_units_is_refused_naming_both(predict, training, content):
    assert re.search('lb".*"kg"', str(predict(training, content)))


@pytest.mark.parametrize("rows", ["[KG],€\n1,2\n3,4\n", "1,2\n3,4\n", "1 kg,€2\n3 kg,€4\n"])
def test_a_row_of_units_may_be_spelt_another_way_or_left_out(predict, rows):
    assert predict(UNITS_ROW, f"a,b\n{rows}") == [[1, 2], [3, 4]]


def test_a_first_row_of_stray_words_is_no_row_of_units_if_its_label_is_known(predict):
    assert 'line 2: "<LOD"' in predict(SHADES, "shade,x,z\nblue,<LOD,high\nred,1,2\nred,3,4\n")


def test_rows_skipped_in_the_test_file_are_named(tmp_path):
    tables = [table_of(tmp_path, text) for text in (SHADES, SHADES + "Total,1,2,3\n")]
    plan = prepare(Study(target="y", models=("linear",)), load_plugins(), *tables)
    assert 'in the test file, skipped line 6, "Total", under the data' in plan.dataset.reading


@pytest.mark.parametrize("name", ["a", "y"])
def test_a_wild_cell_in_the_test_file_is_named(tmp_path, name):
    columns = {"a": [n % 7 + 0.5 for n in range(30)], "y": [n % 11 + 0.5 for n in range(30)]}
    train = dataset_from(tmp_path, csv_text(**columns))
    assert codes_of(build_test_set(table_of(tmp_path, csv_text(**columns)), train)) == []
    columns[name][3] = 999999
    [notice] = build_test_set(table_of(tmp_path, csv_text(**columns)), train).warnings
    assert notice.code == "outlier"
    assert f'"{name}" has 999999 on line 5' in notice.message


def test_a_sheet_that_the_test_file_lacks_is_said_to_hold_for_both(tmp_path):
    frame = pd.DataFrame({"a": [1.5, 2, 7, 4], "y": [0.5, 3, 2, 9]})
    files = {name: str(tmp_path / f"{name}.xlsx") for name in ("data", "test")}
    for name, path in files.items():
        frame.to_excel(path, sheet_name=name, index=False)
    with pytest.raises(InputError, match="--sheet holds for both files"):
        prepare(Study(**files, sheet="data", target="y"), load_plugins())
