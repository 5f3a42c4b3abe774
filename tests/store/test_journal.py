import contextlib
import sqlite3
from pathlib import PureWindowsPath

import numpy as np
import pytest

from tui_eval._store.journal import SqliteJournal

RECORD = {
    "predictions": np.arange(24.0).reshape(2, 3, 4).transpose(2, 0, 1),
    "flag": np.array(True),
    "none": np.empty((0, 3)),
    "counts": np.array([1, 2, 3], dtype=np.int32),
    "undefined": np.array([np.nan, -np.inf]),
}


@pytest.fixture
def path(tmp_path):
    with opened(tmp_path / "journal.sqlite") as (journal, _):
        journal.write({f"key{number}": RECORD for number in range(1200)})
    return tmp_path / "journal.sqlite"


@contextlib.contextmanager
def opened(path):
    told = []
    with contextlib.closing(SqliteJournal(path, told.append)) as journal:
        yield journal, told


def test_records_come_back_exactly(path):
    with opened(path) as (journal, told):
        found = journal.read([f"key{number}" for number in range(1300)])
    assert (len(found), told) == (1200, [])
    for name, array in RECORD.items():
        np.testing.assert_array_equal(found["key1199"][name], array, strict=True)


def test_a_record_replaces_one_of_the_same_key_for_every_reader(path):
    with opened(path) as (writer, _), opened(path) as (reader, _):
        writer.write({"key0": {"other": np.ones(1)}})
        assert list(reader.read(["key0"])["key0"]) == ["other"]


@pytest.mark.parametrize("change", ["arrays = zeroblob(length(arrays))", "layout = 7"])
def test_a_changed_record_is_not_used(path, change):
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(f"UPDATE records SET {change} WHERE key = 'key1'")
    with opened(path) as (journal, told):
        assert list(journal.read(["key1", "key2"])) == ["key2"]
    assert "1 damaged record" in told[0]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"not a database" * 100,
        lambda content: content[: len(content) // 2],
        lambda content: content[:8192] + b"\xff" * (len(content) - 8192),
    ],
)
def test_a_damaged_file_is_set_aside_and_a_new_one_begun(path, damage):
    path.write_bytes(damaged := damage(path.read_bytes()))
    with opened(path) as (journal, told):
        assert journal.read(["key5"]) == {}
        journal.write({"key5": RECORD})
        assert list(journal.read(["key5"])) == ["key5"]
    assert len(told) == 1
    assert "is damaged" in told[0]
    assert path.with_name("journal.sqlite.damaged").read_bytes() == damaged


def test_a_full_disk_is_told_once_and_loses_nothing_written_before(path):
    with opened(path) as (journal, told):
        journal._connection.execute("PRAGMA max_page_count = 1")
        for key in ("large", "larger"):
            journal.write({"small": RECORD, key: {"predictions": np.zeros(100_000)}})
        assert list(journal.read(["key0", "small", "large"])) == ["key0"]
    assert len(told) == 1
    assert "disk is full" in told[0]


def test_a_journal_opens_on_a_network_path_of_windows(path, monkeypatch):
    # As Windows spells \\server\share, with the first folder here standing for the server.
    as_on_windows = PureWindowsPath(f"/{path.as_posix()}").as_uri()
    monkeypatch.setattr(type(path), "as_uri", lambda self: as_on_windows)
    with opened(path) as (journal, told):
        assert list(journal.read(["key0"])) == ["key0"]
    assert told == []
