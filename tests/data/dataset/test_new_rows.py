import numpy as np
import pytest

from tests.data.files import codes_of, dataset_from, table_of
from tui_eval._core.errors import InputError
from tui_eval._data.dataset.new_rows import build_test_set, encode_features, numeric_columns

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
    assert (test.y.tolist(), test.positions.tolist()) == ([1], [1])
    assert (test.classes, test.positive, test.features) == (("no", "yes"), 1, train.features)
    assert test.x.tolist() == train.x[[1]].tolist()
    assert codes_of(test) == ["missing-target"]


def test_a_class_that_training_lacks_is_refused_as_the_test_files_fault(tmp_path, train):
    with pytest.raises(InputError, match=r'test file.*line 3: the class "maybe"') as caught:
        build_test_set(table_of(tmp_path, TRAINING.replace("yes", "maybe")), train)
    assert caught.value.field == "test"


def test_numeric_columns_give_their_complete_rows(tmp_path):
    table = table_of(tmp_path, TRAINING)
    values, positions = numeric_columns(table, ["zone", "Area"])
    assert (values.tolist(), positions.tolist()) == ([[1, 1.5], [2, 2.5]], [0, 1])
    with pytest.raises(InputError, match='"Rome" is not a number'):
        numeric_columns(table, ["town"])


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
    assert (None if test.groups is None else test.groups.tolist()) == groups
    assert [warning.code for warning in test.warnings] == codes
