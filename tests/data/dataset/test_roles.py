from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from tests.data.files import codes_of, csv_text, dataset_from, outcome, table_of
from tui_eval._core.data.dataset import Feature
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.roles import build_dataset

ROWS = 60
RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(2, ROWS)).round(4)
Y = (X + NOISE).round(4)
BAND = np.where(Y > 0.5, "high", "low")
DAYS = np.datetime64("2024-01-01") + np.arange(ROWS)
DRIFT = (np.arange(ROWS) / 10 + NOISE / 2).round(4)


@pytest.fixture
def build(tmp_path):
    def build(columns=None, **options):
        return dataset_from(tmp_path, csv_text(**{"x": X, "y": Y, **(columns or {})}), **options)

    return build


def cycle(*values):
    return [values[row % len(values)] for row in range(ROWS)]


def test_the_matrix_is_pandas_dummy_coding(build):
    columns = {"town": cycle("b", "a", "c"), "zone": cycle(10, 9), "gappy": cycle(1.5, "", 2)}
    dataset = build(columns, categorical=("zone",))
    dummies = [pd.get_dummies(columns[name]) for name in ("town", "zone")]
    np.testing.assert_array_equal(dataset.x, np.column_stack([X, *dummies, cycle(1.5, np.nan, 2)]))
    assert dataset.features[2] == Feature("zone", ("9", "10"))
    assert dataset.y.tolist() == Y.tolist()


def test_na_stays_apart_from_empty_cells_in_a_category(build):
    columns = {"region": cycle("NA", "EU", "", "None")}
    dataset = build(columns)
    assert dataset.features[1].levels == ("", "EU", "NA", "None")
    assert '"NA" is a category in "region"' in dataset.reading
    assert build(columns, missing=("NA",)).features[1].levels == ("", "EU", "None")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("y", "options", "classes", "reason"),
    [
        (range(100, 160), {}, (), "regression, as the target has 60 different whole values"),
        (cycle(0.5, 1.5, 2.5), {}, (), "regression, as the target holds numbers"),
        (cycle(10, 2, 1), {}, ("1", "2", "10"), "classification, as the target has only 3"),
        (cycle("01", "02"), {}, ("01", "02"), "classification, as the target holds labels"),
        (cycle("0", "1", "1.0"), {}, ("0", "1"), "classification, as the target has two"),
        (cycle("b", "10", "9", "a"), {}, ("10", "9", "a", "b"), "classification, as"),
        (cycle("TRUE", "FALSE"), {}, ("FALSE", "TRUE"), "classification, as"),
        (cycle(1, 2, "3+"), {"categorical": ("y",)}, ("1", "2", "3+"), "classification, as"),
        (cycle(1, 2, 3), {"task": "regression"}, (), ""),
        (cycle(0.5, 1.5, 2.5), {"task": "classification"}, ("0.5", "1.5", "2.5"), ""),
    ],
)
def test_the_task_is_inferred_and_stated(build, y, options, classes, reason):
    dataset = build({"y": y}, **options)
    assert dataset.classes == classes
    assert any(note.startswith(reason) for note in dataset.reading)


def test_the_positive_class_is_the_rarer_unless_named(build):
    dataset = build({"y": cycle("ill", "well", "well")})
    assert dataset.summary().positive == "ill"
    assert 'positive class "ill", the rarer' in dataset.reading
    assert build({"y": cycle("ill", "well", "well")}, positive="Well").summary().positive == "well"
    assert build({"y": cycle("0.0", "1.0", "1.0")}, positive="1").summary().positive == "1.0"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("anything", range(1, 61), "identifier"),
        ("PassengerId", RNG.permutation(1000)[:ROWS], "identifier"),
        ("Unnamed: 0", range(5, 125, 2), "identifier"),
        ("invoice_no", range(900, 960), "identifier"),
        ("person", [f"p{i}" for i in range(ROWS)], "identifier"),
        ("model", [f"m{i % 40}" for i in range(ROWS)], "too many values (40)"),
        ("site", cycle(3), "constant"),
        ("remark", cycle(""), "empty"),
        ("day", cycle("01/02/2024", "03/04/2024"), "unreadable dates"),
        ("year", range(1950, 2010), None),
        ("t", range(ROWS), None),
        ("weight", sorted(RNG.permutation(5000)[:ROWS]), None),
        ("Reynolds number", range(2000, 8000, 100), None),
        ("index", NOISE, None),
        ("humid", RNG.permutation(1000)[:ROWS], None),
        ("ticked", cycle("x", ""), None),
    ],
)
def test_useless_columns_are_left_out_visibly(build, name, cells, reason):
    assert dict(build({name: cells}).left_out).get(name) == reason


def test_a_column_named_as_a_feature_is_always_used(build):
    dataset = build({"id": range(ROWS), "site": cycle(3)}, features=(" SITE", "Id"), target="Y")
    assert [feature.name for feature in dataset.features] == ["site", "id"]


def test_a_count_is_kept_when_it_is_the_only_feature(tmp_path):
    assert dataset_from(tmp_path, csv_text(speed=range(ROWS), y=Y)).left_out == ()


def test_stray_text_matters_only_in_a_column_that_is_used(build):
    columns = {"doors": cycle(2, 3, 4, "5more")}
    with pytest.raises(InputError, match='"doors", line 5: "5more"'):
        build(columns)
    assert build(columns, drop=("doors",)).x.shape == (ROWS, 1)
    assert build(columns, categorical=("doors",)).features[1].levels == ("2", "3", "4", "5more")


def test_the_time_is_a_feature_and_the_group_is_not(build):
    columns = {"who": cycle(2**60, 2**60 + 1, 7), "day": cycle("1970-01-03", "1970-01-02")}
    dataset = build(columns, group="who", time="day")
    assert (dataset.info.groups.tolist(), dataset.info.times.tolist()) == (
        cycle(1, 2, 0),
        cycle(2, 1),
    )
    assert dataset.left_out == (("who", "group"),)
    assert dataset.columns.feature_names[dataset.columns.is_time].tolist() == ["day"]
    assert build(columns, time="day", features=("day",)).x[:, 0].tolist() == cycle(2, 1)


def test_rows_without_a_target_are_counted_and_leave_no_trace(build):
    dataset = build({"y": ["", "NA", *Y[2:]], "town": ["gone", *cycle("a", "b")[1:]]})
    assert dataset.info.positions.tolist() == list(range(2, ROWS))
    assert dataset.features[1].levels == ("a", "b")
    assert dataset.warnings[0].code == "missing-target"
    assert '2 rows with no "y", first on line 2' in dataset.warnings[0].message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("columns", "code"),
    [
        ({"y": [*BAND[:-1], "odd"]}, "rare-class"),
        ({"y": BAND, "refund": (BAND == "high") * 50}, "leakage"),
        ({"y": BAND, "score": Y}, "leakage"),
        ({"y": BAND, "reason": np.where(BAND == "high", cycle("a", "c"), "b")}, "leakage"),
        ({"log": np.exp(Y)}, "leakage"),
        ({"town": cycle("New York", "New York.", "Rome")}, "similar-labels"),
        ({"y": cycle("Yes", "yes.", "No")}, "similar-labels"),
        ({"y": cycle("Yes", "NA", "No")}, "gap-like-class"),
        ({"x": [*X[:-1], 999999]}, "outlier"),
        ({"y": [-9999, *Y[1:-1], -9999]}, "outlier"),
        ({"grade": [99, *cycle(1, 2, 3, 4, 5)[1:]]}, "outlier"),
        ({"born": ["2999-12-31", *RNG.permutation(DAYS)[1:]]}, "outlier"),
        ({"y": [*Y[:-1], Y[:-1].sum()]}, "total-row"),
        ({"day": cycle("01/02/2024", "03/04/2024")}, "unreadable-dates"),
    ],
)
def test_misleading_data_get_their_warning_and_no_other(build, columns, code):
    assert codes_of(build(columns)) == [code]


def test_a_duration_that_goes_with_the_target_gets_no_warning(build):
    assert codes_of(build({"time": (Y + NOISE / 5).round(4)})) == []


def test_a_strong_feature_in_a_sorted_file_is_not_leakage(build):
    order = np.argsort(Y)
    columns = {"id": range(ROWS), "x": (Y + NOISE / 5)[order], "flag": [0] * 59 + [1]}
    assert codes_of(build(columns | {"y": Y[order]})) == []
    assert codes_of(build(columns | {"y": BAND[order], "x": X[order]})) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("columns", "options", "field", "message"),
    [
        ({}, {"target": None}, "target", 'The columns are "x", "y"'),
        ({"price": Y}, {"target": "prise"}, "target", 'Did you mean "price"'),
        *(({}, {field: ("z",)}, field, '"z"') for field in ("features", "drop", "categorical")),
        ({}, {"features": ("x", "y")}, "features", "is the target"),
        ({}, {"features": ("x",), "drop": ("x",)}, "drop", "Both"),
        ({"y": cycle("a")}, {}, "target", "one class"),
        ({"y": cycle(2.5)}, {}, "target", "one value"),
        ({"y": [1, 2, *[""] * 58]}, {}, "target", "2 rows"),
        ({"y": BAND}, {"task": "regression"}, "task", "holds text"),
        ({"y": BAND}, {"positive": "hihg"}, "positive", 'Did you mean "high"'),
        ({"y": cycle("a", "b", "c")}, {"positive": "a"}, "positive", "two classes"),
        ({}, {"positive": "1"}, "positive", "regression"),
        ({"x": cycle(1)}, {}, "features", r'"x" \(constant\)'),
        ({"g": cycle("a", "b", "")}, {"group": "g"}, "group", "line 4"),
        ({"g": cycle("a")}, {"group": "g"}, "group", "one group"),
        ({"t": cycle("soon", "late")}, {"time": "t"}, "time", "holds text"),
        (
            {"t": cycle("1/2/2024", "3/4/2024")},
            {"time": "t"},
            "date_order",
            "day or the month first",
        ),
    ],
)
def test_a_study_that_cannot_work_is_refused_at_its_field(build, columns, options, field, message):
    with pytest.raises(InputError, match=message) as caught:
        build(columns, **options)
    assert caught.value.field == field


def test_too_many_classes_are_refused(tmp_path):
    table = table_of(tmp_path, csv_text(x=range(201), y=[f"c{i}" for i in range(201)]))
    with pytest.raises(InputError, match=r"201 classes.*limit"):
        build_dataset(table, Study(target="y"))


def test_a_matrix_that_would_not_fit_in_memory_is_refused(build, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=8 * ROWS * 59))
    with pytest.raises(InputError, match=r'memory.*"x" alone has 60 levels'):
        build(categorical=("x",))


def test_a_wild_cell_is_named_with_its_column_and_line(build):
    messages = [notice.message for notice in build({"x": [*X[:7], 999999, *X[8:]]}).warnings]
    assert any('"x" has 999999 on line 9' in message for message in messages)


@pytest.mark.parametrize("seed", range(5))
def test_skewed_and_sparse_columns_have_no_wild_cell(build, seed):
    rng = np.random.default_rng(seed)
    columns = {
        "income": rng.lognormal(0, 1.5, ROWS),
        "gain": (rng.random(ROWS) < 0.04) * rng.uniform(1e3, 1e5, ROWS),
        "rare": [1, *[0] * (ROWS - 1)],
    }
    assert codes_of(build(columns)) == []


@pytest.mark.parametrize("codes", [("1.1", "1.10", "1.2"), ("007", "7", "8")])
def test_codes_keep_their_spelling_as_categories_groups_and_classes(build, codes):
    columns = {"code": cycle(*codes)}
    assert build(columns, categorical=("code",)).features[1].levels == codes
    assert build(columns, group="code").group_names == codes
    classes = build(columns, target="code", task="classification")
    assert (classes.classes, classes.y.tolist()) == (codes, cycle(0, 1, 2))
    assert "similar-labels" in codes_of(classes)


@pytest.mark.parametrize("others", [("EU", "AS"), (1, 2)])
def test_a_group_called_na_is_kept_and_the_run_says_so(build, others):
    dataset = outcome(build, {"region": cycle("NA", *others)}, group="region")
    assert '"NA" is a group in "region"' in getattr(dataset, "reading", dataset)
    assert np.bincount(dataset.info.groups).tolist() == [20, 20, 20]
