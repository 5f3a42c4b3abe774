import pytest

from tui_eval._core.support.errors import InputError
from tui_eval._store.splits_file import read_splits


def test_parts_may_be_absent_repeated_or_bare(tmp_path):
    (tmp_path / "s.json").write_text(
        '{"splits": [{"train": [0, 2, 2.0]}, {"test": 1, "repeat": 3}]}'
    )
    first, second = read_splits(tmp_path / "s.json", rows=3)
    assert (first.train.tolist(), first.test, first.repeat) == ([0, 2, 2], None, 0)
    assert (second.train, second.test.tolist(), second.repeat) == (None, [1], 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"splits": [{"test": [0]}, {"test": [3]}]}', "split 1.*row 3.*count from 0"),
        ('{"splits": [{"test": [-1]}]}', "row -1"),
        ('{"splits": [{"test": [1e30]}]}', "count from 0"),
        ('{"splits": [{"test": [0.5]}]}', "whole numbers"),
        ('{"splits": [{"test": [true, false]}]}', "whole numbers"),
        ('{"splits": [{"tset": [0]}]}', 'Did you mean "test"'),
        ('{"splits": [{"test": [0], "repeat": -1}]}', '"repeat" must be'),
        ('{"splits": [{}]}', '"train", "test" or both'),
        ('{"splits": [[0]]}', "not an object"),
        ("[]", "no list of splits"),
        ("0,1,2", "not JSON"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, text, message):
    (tmp_path / "s.json").write_text(text)
    with pytest.raises(InputError, match=message) as refusal:
        read_splits(tmp_path / "s.json", rows=3)
    assert refusal.value.field == "splits"
