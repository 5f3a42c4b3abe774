"""Run folders on network file systems, some of which have no locks or no shared memory."""

import sqlite3

import pytest

from tests.flats import PRICE, command

pytestmark = pytest.mark.usefixtures("no_figures")


def simulate(monkeypatch, error_name, fails):
    """Makes SQLite raise that error for each statement that `fails`, given those before it."""
    connect = sqlite3.connect

    class Limited(sqlite3.Connection):
        def __init__(self, database, *args, **options):
            super().__init__(database, *args, **options)
            self.history = str(database)

        def checked(self, sql):
            self.history += f"\n{sql}"
            if fails(self.history):
                error = sqlite3.OperationalError("simulated")
                error.sqlite_errorname = error_name
                raise error
            return sql

        def execute(self, sql, *args):
            return super().execute(self.checked(sql), *args)

        def executescript(self, sql):
            return super().executescript(self.checked(sql))

    monkeypatch.setattr("sqlite3.connect", lambda *a, **k: connect(*a, **k, factory=Limited))


def assert_saves_and_resumes(data, out):
    first, second = (command("run", data, *PRICE, "--out", out, "--json") for _ in range(2))
    assert (first.status, second.status) == (0, 0), first.err
    assert "Fits reused from the journal" in second.err
    assert command("show", out, "--json").out == first.out == second.out
    return first.err


# SQLite reports ENOLCK as "busy", and ENOSYS as a fault of the disk.
@pytest.mark.slow
@pytest.mark.parametrize("error", ["SQLITE_BUSY", "SQLITE_IOERR_LOCK"])
def test_a_folder_without_locks_works_and_says_so(flats_csv, tmp_path, monkeypatch, error):
    simulate(monkeypatch, error, lambda history: "vfs=unix-none" not in history)
    said = assert_saves_and_resumes(flats_csv, tmp_path / "run #1?")
    assert "has no locks" in said
    assert "Another run" not in said


@pytest.mark.slow
def test_a_folder_without_shared_memory_keeps_its_journal(flats_csv, tmp_path, monkeypatch):
    simulate(monkeypatch, "SQLITE_IOERR_SHMMAP", lambda h: "WAL" in h and "= EXCLUSIVE" not in h)
    assert "journal" not in assert_saves_and_resumes(flats_csv, tmp_path / "run")
