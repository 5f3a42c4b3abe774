import json

import pytest

from tests.data.files import read_values, table_of

ROWS = [{"a": 1.5, "b": "x", "c": {"d": True}}, {"a": "2", "c": {"d": False}, "b": None}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS),
        "\ufeff" + json.dumps(ROWS, indent=2),
        "\r\n\r\n".join(map(json.dumps, ROWS)),
        json.dumps({"count": 2, "data": ROWS}),
    ],
)
def test_each_object_is_a_row(tmp_path, content):
    assert read_values(tmp_path, content) == {"a": [1.5, 2], "b": ["x", None], "c.d": [1, 0]}


def test_one_object_is_one_row(tmp_path):
    assert read_values(tmp_path, '{"a": 1, "b": "x"}') == {"a": [1], "b": ["x"]}


def test_a_long_number_keeps_its_digits_beside_a_gap(tmp_path):
    content = '{"id": 1234567890123456789}\n{"id": null}\n'
    assert table_of(tmp_path, content).spelled("id") == ["1234567890123456789", ""]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": 1}\n{"a": 2}\n{"a": }\n', "line 3"),
        ('{"a": {"0": 1, "1": 2}}', "one object for each row"),
        ('[{"a": 1}, 2]', "one object for each row"),
        ('{"a": ' + "[" * 5000, "not valid JSON"),
    ],
)
def test_other_json_is_refused(tmp_path, content, message):
    assert message in read_values(tmp_path, content)
